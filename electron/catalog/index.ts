import { dirname } from 'node:path';
import type { Ability } from '#shared/abilities';
import type { catalog } from '#shared/contract/catalog';
import type { Service } from '#shared/contract/procedure';
import type { StartRequest } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Description, Snapshot } from '#shared/formats/format';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { checkProgram, requireValid } from './check';
import { freeze, type Locator } from './freeze';
import { readProgram } from './read';
import { locateBeside } from './siblings';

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

export function createCatalog({ formats }: Foundation & { formats: Formats }): Catalog {
  const inCatalog: Locator = async (reference) => {
    throw new Failure('not_found', `There is no program named ${reference}.`);
  };
  const pin: Catalog['pin'] = async (request) => {
    if (!('path' in request)) throw new Failure('not_found', `There is no program named ${request.name}.`);
    const draft = await readProgram(formats, request.path);
    const program = requireValid(await checkProgram(draft));
    const frozen = await freeze({ program, locate: locateBeside(formats, dirname(draft.path), inCatalog) });
    return { ...frozen, description: program.description };
  };
  return { pin, close: async () => {} } as Catalog;
}
