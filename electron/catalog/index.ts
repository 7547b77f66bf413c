import type { Ability } from '#shared/abilities';
import type { catalog } from '#shared/contract/catalog';
import type { Service } from '#shared/contract/procedure';
import type { StartRequest } from '#shared/contract/runs';
import type { Description, Snapshot } from '#shared/formats/format';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';

export interface PinnedProgram {
  snapshot: Snapshot;
  description: Description;
  /** Its own and its dependencies'. */
  abilities: Ability[];
}

export interface Catalog extends Service<typeof catalog> {
  /** Freezes a usable program, or the one at a path, with its dependencies. Rejects with what stands in the way. */
  pin(program: StartRequest['program']): Promise<PinnedProgram>;
  close(): Promise<void>;
}

export function createCatalog(_deps: Foundation & { formats: Formats }): Catalog {
  return { close: async () => {} } as Catalog;
}
