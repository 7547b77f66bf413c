// Arguments go to Vitest, and leave the journey out.
import { installChromium, installNodePackages, installSandbox, run } from './setup.mjs';

const args = process.argv.slice(2);
installNodePackages();
await installSandbox();
run('npx', 'vitest', 'run', '--config', 'test/temporal/vitest.config.ts', ...args);
if (args.length === 0) {
  await installChromium();
  run(process.execPath, 'scripts/build.mjs');
  run('npx', 'playwright', 'test', '--config', 'test/temporal/playwright.config.ts');
}
