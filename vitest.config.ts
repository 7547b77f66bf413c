import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,electron,renderer,test}/**/*.test.ts'],
    // They need a Temporal server, and have a command of their own.
    exclude: ['test/temporal'],
    globalSetup: 'test/global-setup.ts',
    // Vitest's default would leave one of two cores idle, since most tests wait on a process or the disk.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Generous, because tests start real processes and speed is measured by the benchmarks instead.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 }, requireAssertions: true },
  },
});
