import { existsSync } from 'node:fs';
import { type Ability, orderAbilities } from '#shared/abilities';
import { Failure } from '#shared/failure';
import type { Catalog } from '../catalog';
import type { Entry } from '../catalog/entries/entries';
import { type Names, resolve } from '../catalog/entries/names';
import { refusal } from '../catalog/entries/obstacles';
import { notInCatalog } from '../catalog/pinning/pin';
import { checkProgram } from '../catalog/reading/check';
import { readProgram } from '../catalog/reading/read';
import { authorizations, changeCatalog, type Place, STARTERS, saveAuthorizations } from '../catalog/records';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';

type Deps = Pick<Foundation, 'db' | 'events'> & { catalog: Catalog; formats: Formats };

/** Records the abilities that the catalog shows now; any more will need the user again. All or nothing. */
export async function authorize(deps: Deps, programIds: string[]): Promise<void> {
  const { entries, names } = await deps.catalog.settled();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const grants: [Place, Ability[]][] = [];
  for (const id of programIds) {
    const entry = byId.get(id);
    if (!entry) throw notInCatalog(id);
    const { obstacle, facts, abilities, place, publications } = entry;
    if (obstacle?.code === 'invalid' || obstacle?.code === 'missing_source') throw refusal(facts.name, obstacle);
    const edited = publications.length > 0 ? await workingCopyAbilities(deps, entry, names) : [];
    if (place.scope !== STARTERS.id) grants.push([place, orderAbilities([...abilities, ...edited])]);
  }
  changeCatalog(deps, () => saveAuthorizations(deps.db, grants));
}

/** A publication and its working copy are one entry, and share one record. */
async function workingCopyAbilities({ formats }: Deps, { workingCopy }: Entry, names: Names): Promise<Ability[]> {
  if (!workingCopy || !existsSync(workingCopy)) return [];
  const { description } = await checkProgram(await readProgram(formats, workingCopy));
  const inherited = description?.dependencies.flatMap((reference) => resolve(names, reference)?.entry.abilities ?? []);
  return [...(description?.abilities ?? []), ...(inherited ?? [])];
}

/** Goes by the record's identity, so it also works on a program whose folder is gone. */
export async function revoke(deps: Deps, programIds: string[]): Promise<void> {
  const listed = (await deps.catalog.settled()).entries.map(({ id }) => id);
  const known = new Set([...listed, ...authorizations(deps.db).keys()]);
  const places = programIds.map((id) => {
    if (!known.has(id)) throw notInCatalog(id);
    const colon = id.indexOf(':');
    return { scope: id.slice(0, colon), path: id.slice(colon + 1) };
  });
  if (places.some(({ scope }) => scope === STARTERS.id)) {
    throw new Failure('starter', 'A starter is part of the app, and cannot be revoked.');
  }
  const revocations = places.map((place): [Place, null] => [place, null]);
  changeCatalog(deps, () => saveAuthorizations(deps.db, revocations));
}
