import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/setup.mjs';

export default defineConfig({
  testDir: 'e2e',
  // Generous, because journeys start real processes and speed is measured by the benchmarks instead.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  // Each journey has its own data folder and port, and keeps about one core busy.
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 820 },
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
});
