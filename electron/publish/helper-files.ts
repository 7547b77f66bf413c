// The files around a program that imports. One may not be imported yet, and another may serve several programs.
import { basename, dirname, join } from 'node:path';
import { Failure } from '#shared/failure';
import { createPace } from '../base/pace';
import { statsAt } from '../catalog/reading/disk-shelf';
import { importRules } from '../catalog/reading/list-files';
import { readProgram } from '../catalog/reading/read';
import { discover } from '../catalog/scanning/discover';
import type { Formats } from '../formats';
import type { Database } from '../store/database';
import type { Location } from './location';

/** Without this, a new file would vanish from the editor between its saving and the first import of it. */
export function noteAdded(db: Database, { path, root }: Location, file: string): void {
  if (root) db.run('INSERT OR IGNORE INTO added_files VALUES (?, ?)', path, file);
}

export function addedFiles(db: Database, { path, base }: Location): string[] {
  const rows = db.all<{ file: string }>('SELECT file FROM added_files WHERE path = ? ORDER BY file', path);
  return rows.map(({ file }) => file).filter((file) => statsAt(base, file));
}

/** Throws when moving or removing the file would break another program of the source. */
export async function refuseShared(formats: Formats, { path, base, root }: Location, file: string): Promise<void> {
  const target = join(base, file);
  if (!root || !statsAt(base, file)) return;
  await discover({
    formats: formats.all.filter(({ layout }) => importRules(layout)),
    root,
    prefix: '',
    excluded: new Set(),
    pace: createPace(),
    async visit({ absolute }) {
      if (absolute === path) return true;
      const { source } = await readProgram(formats, absolute, { findRoot: () => root });
      if (![...source.files.keys()].some((key) => join(dirname(absolute), key) === target)) return true;
      const message = `${file} is also part of ${basename(absolute)}, so it cannot be renamed or removed here.`;
      throw new Failure('shared_file', `${message} To take it out of this program, remove its import.`);
    },
  });
}
