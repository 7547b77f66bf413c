import { defineConfig } from '@playwright/test';
import journeys from '../../playwright.config';

/** Apart from the other journeys, because it needs a real model: see scripts/try-local-model.mjs. */
export default defineConfig({ ...journeys, testDir: '.', testMatch: 'journey.ts', outputDir: '../../test-results' });
