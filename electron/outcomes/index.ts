import type { outcomes } from '#shared/contract/outcomes';
import type { Service } from '#shared/contract/procedure';
import type { Runs } from '../engine';
import type { Foundation } from '../foundation';

export interface Outcomes extends Service<typeof outcomes> {
  close(): Promise<void>;
}

export function createOutcomes(_deps: Foundation & { runs: Runs }): Outcomes {
  return { close: async () => {} };
}
