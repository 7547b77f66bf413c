import type { Service } from '#shared/contract/procedure';
import type { triggers } from '#shared/contract/triggers';
import type { Catalog } from '../catalog';
import type { Runs } from '../engine';
import type { Foundation } from '../foundation';

export interface Triggers extends Service<typeof triggers> {
  close(): Promise<void>;
}

export function createTriggers(_deps: Foundation & { catalog: Catalog; runs: Runs }): Triggers {
  return { close: async () => {} };
}
