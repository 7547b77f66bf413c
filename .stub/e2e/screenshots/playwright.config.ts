import { defineConfig } from '@playwright/test';
import journeys from '../../playwright.config';

/** The pictures in docs/images, taken from a real session: `npm run screenshots`. */
export default defineConfig(journeys, {
  testDir: '.',
  testMatch: '*.shots.ts',
  use: { viewport: { width: 1200, height: 760 }, deviceScaleFactor: 1.5, locale: 'en-US', timezoneId: 'UTC' },
});
