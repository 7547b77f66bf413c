import type { Service } from '#shared/contract/procedure';
import type { Run, runs } from '#shared/contract/runs';
import type { Catalog } from '../catalog';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Tools } from '../tools';

export interface Runs extends Service<typeof runs> {
  /** Resolves when the run has ended or cannot go on by itself. */
  settled(id: string): Promise<Run>;
  close(): Promise<void>;
}

export function createRuns(
  _deps: Foundation & { formats: Formats; catalog: Catalog; tools: Tools; models: Models },
): Runs {
  return { close: async () => {} } as Runs;
}
