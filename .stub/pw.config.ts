import c from '../playwright.config';
export default {
  ...c,
  testDir: 'e2e',
  outputDir: '/tmp/runs-results/' + (process.env.OUT ?? 'a'),
  use: { ...c.use, ...(process.env.LOOK === 'd' && { colorScheme: 'dark', viewport: { width: 900, height: 700 } }) },
};
