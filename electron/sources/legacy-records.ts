import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { isJsonObject, type JsonObject } from '#shared/json';
import { decodeText } from '#shared/text';
import { isWithin } from '../base/paths';
import type { Entry } from '../catalog/entries/entries';
import { isScopedPath } from '../catalog/reading/scoped-path';
import { scopePrefix } from '../catalog/scanning/scopes';
import type { Foundation } from '../foundation';

/** What OpenProgram's `program-sources.json` has authorized. */
export interface LegacyRecords {
  /** Relative to the checkout's scope. */
  scoped: string[];
  /** Real paths of programs elsewhere. */
  external: string[];
}

const FILE = 'program-sources.json';
const OBSOLETE_PREFIX = /(?:^|\/)openprogram\/programs\/(workflow\/[^/]+)\/?$/;

/** Reads the records that concern a checkout. The files are never written. */
export function readLegacyRecords({ home, env }: Pick<Foundation, 'home' | 'env'>, root: string): LegacyRecords {
  const scope = join(root, scopePrefix(root), '.');
  const isForCheckout = ({ catalog_root: bound }: JsonObject): boolean =>
    typeof bound === 'string' && existsSync(bound) && isWithin(root, realpathSync(bound));
  const userHome = env.HOME ?? env.USERPROFILE;
  const documents = [
    ...[...new Set([root, scope, join(root, '.openprogram')])].flatMap(readDocument),
    ...readDocument(home).filter((document) => !isElsewhere(document) || isForCheckout(document)),
    ...(userHome ? readDocument(join(userHome, '.openprogram')).filter(isForCheckout) : []),
  ];

  const found: LegacyRecords = { scoped: [], external: [] };
  for (const record of documents.flatMap(({ programs }) => (Array.isArray(programs) ? programs : []))) {
    if (!isJsonObject(record) || typeof record.path !== 'string') continue;
    const { path } = record;
    if (record.scope === 'programs') found.scoped.push(path);
    else if (record.scope === undefined) migrate(path, scope, found);
  }
  return { scoped: found.scoped.filter(isScopedPath), external: found.external };
}

const isElsewhere = ({ catalog_root: bound }: JsonObject): boolean => typeof bound === 'string' && existsSync(bound);

/** An absolute path is made relative when it lies in the scope, or when it is gone but ends like one that does. */
function migrate(path: string, scope: string, { scoped, external }: LegacyRecords): void {
  if (isAbsolute(path) && existsSync(path)) {
    const real = realpathSync(path);
    if (isWithin(scope, real)) scoped.push(relative(scope, real).replaceAll(sep, '/'));
    else external.push(real);
  } else {
    scoped.push(...(OBSOLETE_PREFIX.exec(path.replaceAll('\\', '/'))?.slice(1) ?? []));
  }
}

function readDocument(folder: string): JsonObject[] {
  const file = join(folder, FILE);
  if (!existsSync(file)) return [];
  try {
    return [JSON.parse(decodeText(readFileSync(file)))].filter(isJsonObject);
  } catch (error) {
    throw new Failure(
      'bad_records',
      `${file} cannot be read: ${messageOf(error)}. Mend or remove it, then bind again.`,
    );
  }
}

/** The valid program that a scoped path means: the one there, or for `workflow/<id>`, the only one in a category. */
export function entryAt(entries: Entry[], path: string): Entry | undefined {
  const exact = entries.filter(({ place }) => place.path === path);
  const [entry, rival] = exact.length > 0 ? exact : entries.filter(({ place }) => uncategorized(place.path) === path);
  return entry && !rival && entry.facts.error === undefined ? entry : undefined;
}

const uncategorized = (path: string): string => path.replace(/^workflow\/[^/]+\//, 'workflow/');
