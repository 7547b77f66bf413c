import { existsSync, readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { ABILITIES } from '#shared/abilities';
import type { Obstacle } from '#shared/contract/catalog';
import { type Needs, needsIn } from '#shared/needs';
import { type Pace, paced } from '../../base/pace';
import type { Database } from '../../store/database';
import { type Authorization, type AuthorizationOf, authorizedNames, loadAuthorizations } from '../authorizations';
import {
  folderName,
  type Publication,
  publishedPlace,
  repositoriesFolder,
  repositoryOf,
  unpublishedNames,
} from '../published/publications';
import type { Facts } from '../reading/facts';
import { pathIn } from '../reading/scoped-path';
import { idOf, type Place, PUBLISHED, STARTERS, workingCopies } from '../records';
import type { Scope } from '../scanning/scopes';
import { obstacles } from './obstacles';

/** One row of the catalog, with all that the host knows of it. */
export interface Entry {
  id: string;
  place: Place;
  source: { id: string; label: string };
  /** Those of the revision that Use runs. */
  facts: Facts;
  /** Its folder or file; for a published program, its repository. */
  path: string;
  /** Newest first, and empty unless it is published. */
  publications: Publication[];
  /** Where an author edits it. */
  workingCopy?: string;
  /** The places in checkouts that share this published entry. */
  copies?: Place[];
  /** Absent when it was never authorized or revoked. */
  authorization?: Authorization;
  /** Its own and its dependencies'. */
  needs: Needs;
  /** Never `needs_setup`: such a program can still be called by others, tested and published. */
  obstacle?: Obstacle;
}

/** Everything that entries are made from. */
export interface EntryInputs {
  db: Database;
  home: string;
  scopes: Scope[];
  /** By name, newest first. */
  publications: ReadonlyMap<string, Publication[]>;
  repositories: ReadonlySet<string>;
}

export const isStarter = ({ place }: Pick<Entry, 'place'>): boolean => place.scope === STARTERS.id;

export const placesOf = ({ place, copies = [] }: Entry): Place[] => [place, ...copies];

export function listRepositories(home: string): Set<string> {
  const folder = repositoriesFolder(home);
  return new Set(existsSync(folder) ? readdirSync(folder) : []);
}

/** One entry for each program. Obstacles that depend on other programs are left to `markObstacles`. */
export async function gatherEntries(inputs: EntryInputs, pace: Pace): Promise<Entry[]> {
  const authorizationOf = loadAuthorizations(inputs.db);
  const origins = workingCopies(inputs.db);
  const published = publishedEntries(inputs, authorizationOf, origins);
  const entries = [...published.values()];
  let knownNames: Map<string, string> | undefined;

  /** A file that is too broken to tell its name keeps the one that it was authorized under. */
  function withKnownName(place: Place, facts: Facts): Facts {
    if (facts.error === undefined || facts.name !== parse(place.path).name || authorizationOf(place, facts.name))
      return facts;
    knownNames ??= authorizedNames(inputs.db);
    return { ...facts, name: knownNames.get(idOf(place)) ?? facts.name };
  }

  for (const scope of inputs.scopes) {
    await paced(scope.results, pace, ([path, result]) => {
      if (!result.facts) return;
      const facts = withKnownName({ scope: scope.source.id, path }, result.facts);
      const entry = scannedEntry(scope, path, facts, authorizationOf);
      const publication = published.get(facts.name);
      if (publication && isSameProgram(entry, publication, origins)) addCopy(publication, entry);
      else entries.push(entry);
    });
  }
  return entries;
}

const existing = (path?: string): string | undefined => (path && existsSync(path) ? path : undefined);

function addCopy(publication: Entry, { place, path, workingCopy, source }: Entry): void {
  publication.copies?.push(place);
  if (workingCopy && [path, undefined].includes(existing(publication.workingCopy))) {
    Object.assign(publication, { workingCopy, source });
  }
}

/** A published program shares one entry with its working copies and with exact copies. A starter keeps its own. */
function isSameProgram(found: Entry, { facts, publications }: Entry, origins: Map<string, string>): boolean {
  if (isStarter(found)) return false;
  return (
    origins.get(found.path) === facts.name ||
    publications.some(({ digest, authoredDigest }) => [digest, authoredDigest].includes(found.facts.digest))
  );
}

function publishedEntries(
  { db, home, publications: byName, repositories }: EntryInputs,
  authorizationOf: AuthorizationOf,
  origins: Map<string, string>,
): Map<string, Entry> {
  const lastOrigins = new Map([...origins].map(([path, name]) => [name, path]));
  const unpublished = unpublishedNames(db);
  const entries = new Map<string, Entry>();
  for (const [name, publications] of byName) {
    const [latest] = publications;
    if (!latest || unpublished.has(name)) continue;
    const [place, path] = [publishedPlace(name), repositoryOf(home, name)];
    entries.set(name, {
      id: idOf(place),
      place,
      source: PUBLISHED,
      facts: latest.facts,
      path,
      publications,
      workingCopy: lastOrigins.get(name),
      copies: [],
      authorization: authorizationOf(place, name),
      needs: needsIn(latest),
      obstacle: repositories.has(folderName(name)) ? undefined : obstacles.missingRepository(path),
    });
  }
  return entries;
}

function scannedEntry(scope: Scope, path: string, facts: Facts, authorizationOf: AuthorizationOf): Entry {
  const { source, folder, origin } = scope;
  const place = { scope: source.id, path };
  const [id, absolute, starter] = [idOf(place), pathIn(folder, path), isStarter({ place })];
  const invalid =
    facts.error === undefined ? undefined : obstacles[facts.lacksPython ? 'noPython' : 'invalid'](facts.error);
  return {
    id,
    place,
    source: origin,
    facts,
    path: absolute,
    publications: [],
    workingCopy: starter || source.missing ? undefined : absolute,
    authorization: starter
      ? { abilities: [...ABILITIES], connections: facts.connections, packages: facts.packages }
      : authorizationOf(place, facts.name),
    needs: needsIn(facts),
    obstacle: source.missing ? obstacles.missingCheckout(source.path) : invalid,
  };
}
