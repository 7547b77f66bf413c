import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Failure } from '#shared/failure';
import { createPace } from '../base/pace';
import type { SourceRow } from '../catalog/records';
import { loadResults } from '../catalog/scanning/results';
import { scopePrefix } from '../catalog/scanning/scopes';
import type { Formats } from '../formats';
import type { Database } from '../store/database';

const MOST_NAMED = 3;

/** Throws unless the folder has one of the source's programs where the source had it. */
export async function checkLocation(
  { db, formats }: { db: Database; formats: Formats },
  { id, label }: SourceRow,
  folder: string,
): Promise<void> {
  const seen = [...(await loadResults(db, id, createPace()))].flatMap(([path, { facts }]) => (facts ? path : []));
  const decided = db.all<{ path: string }>('SELECT path FROM authorizations WHERE scope = ?', id);
  const known = [...new Set([...seen, ...decided.map(({ path }) => path)])];
  const scope = join(folder, scopePrefix(folder));
  if (known.length === 0 || known.some((path) => isProgramAt(formats, join(scope, path)))) return;
  const examples = known.slice(0, MOST_NAMED).map((path) => (path === '.' ? 'the package itself' : path));
  throw new Failure(
    'wrong_folder',
    `${folder} does not look like ${label}: it has none of its programs, such as ${examples.join(', ')}. ` +
      'Choose the folder that holds them, or bind this one as a new source.',
  );
}

/** Whether a scan would take this file or folder for a program, valid or not. */
export function isProgramAt(formats: Formats, path: string): boolean {
  return formats.all.some(({ layout, recognizes }) => {
    if (layout.kind === 'file' && !layout.matches(basename(path))) return false;
    const main = layout.kind === 'folder' ? join(path, layout.marker) : path;
    return existsSync(main) && lstatSync(main).isFile() && recognizes(new TextDecoder().decode(readFileSync(main)));
  });
}
