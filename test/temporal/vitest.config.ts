import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import base from '../../vitest.config.ts';

/** Vitest guesses a file's time from its size. The contract's file is the smallest and takes longest, so it would run alone at the end. */
class ContractFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (moduleId.endsWith('/contract.test.ts') ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    ...base.test,
    include: [mode === 'throughput' ? 'test/temporal/throughput.ts' : 'test/temporal/*.test.ts'],
    exclude: [],
    globalSetup: ['test/global-setup.ts', 'test/temporal/global-setup.ts'],
    sequence: { sequencer: ContractFirst },
    testTimeout: 300_000,
    expect: { poll: { timeout: 180_000, interval: 100 }, requireAssertions: true },
  },
}));
