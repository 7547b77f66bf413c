import { gainOf } from '#shared/contract/catalog';
import type { AuthorizeRequest, RevokeRequest, ShownProgram } from '#shared/contract/sources';
import { Failure } from '#shared/failure';
import { type Access, accessBeyond, accessIn, combineNeeds } from '#shared/needs';
import type { Catalog } from '../catalog';
import { type AuthorizationRecord, saveAuthorizations } from '../catalog/authorizations';
import { type Entry, isStarter, placesOf } from '../catalog/entries/entries';
import type { Names } from '../catalog/entries/names';
import { takingStarterName, wouldTakeStarterName } from '../catalog/entries/namesakes';
import { refusal } from '../catalog/entries/obstacles';
import { workingCopyOf } from '../catalog/entries/working-copy';
import { notInCatalog } from '../catalog/pinning/pin';
import { changeCatalog, idOf } from '../catalog/records';
import type { Foundation } from '../foundation';

type Deps = Pick<Foundation, 'db' | 'events'> & { catalog: Catalog };

/** Records the name and the access that the catalog shows now; any more will need the user again. All or nothing. */
export async function authorize(deps: Deps, { programIds, shown, takeStarterNames }: AuthorizeRequest): Promise<void> {
  const { entries, names } = await deps.catalog.settled();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const grants: AuthorizationRecord[] = [];
  for (const id of programIds) {
    const entry = byId.get(id);
    if (!entry) throw notInCatalog(id, names);
    const { obstacle, facts, place } = entry;
    if (obstacle && (facts.error !== undefined || obstacle.code === 'missing_source'))
      throw refusal(facts.name, obstacle);
    if (isStarter(entry)) continue;
    const granted = shown?.[id] ? asShown(entry, shown[id]) : await askedFor(deps, names, entry);
    if (!takeStarterNames && wouldTakeStarterName(names, entry)) {
      throw new Failure('starter_name', takingStarterName(facts.name));
    }
    grants.push({ ...place, name: facts.name, authorization: accessIn(combineNeeds(granted)) });
  }
  changeCatalog(deps, () => saveAuthorizations(deps.db, grants));
}

function asShown({ facts, needs, authorization, publications }: Entry, shown: ShownProgram): Access[] {
  if (shown.name !== facts.name || accessBeyond(needs, shown)) {
    throw new Failure('changed', `${shown.name} has changed since it was shown. Look it over again.`);
  }
  return publications.length > 0 ? [authorization ?? needs, shown] : [needs];
}

/** A publication and its working copy are one entry, and share one record. */
async function askedFor({ catalog }: Deps, names: Names, entry: Entry): Promise<Access[]> {
  const afresh = { entry: { ...entry, authorization: undefined }, publication: entry.publications[0] };
  const gain = gainOf((await workingCopyOf(catalog.read, names, afresh)) ?? {});
  return gain ? [entry.needs, gain] : [entry.needs];
}

/** An id revokes all that was ever authorized at its path, whether or not the files are there. */
export async function revoke(deps: Deps, { programIds, absentNames = [] }: RevokeRequest): Promise<void> {
  const { entries, names } = await deps.catalog.settled();
  const ids = new Set(programIds);
  const listed = entries.filter(({ id }) => ids.has(id));
  if (listed.some(isStarter)) throw new Failure('starter', 'A starter is part of the app, and cannot be revoked.');
  const revoked = [
    // A publication's copies go with it, or one of them would be usable once it is unpublished.
    ...listed.flatMap((entry) => placesOf(entry).map((place) => ({ ...place, name: entry.facts.name }))),
    ...(await deps.catalog.absent()).filter((record) => ids.has(idOf(record)) || absentNames.includes(record.name)),
  ];
  const known = new Set(revoked.map(idOf));
  const unknown = programIds.find((id) => !known.has(id));
  if (unknown !== undefined) throw notInCatalog(unknown, names);
  const revocations = revoked.map((record) => ({ ...record, authorization: null }));
  changeCatalog(deps, () => saveAuthorizations(deps.db, revocations));
}
