import { sep } from 'node:path';
import type { FailureRecord } from '#shared/failure';
import { interrupt } from '../engine/store/leases';
import type { Database } from '../store/database';
import { FOLDERS } from './archive';

const TABLES_OF_PATHS = ['sources', 'working_copies', 'workspaces'];

const RESTORED: FailureRecord = {
  code: 'restored',
  message:
    'This run comes from a backup, and may have gone further since. Check what it has done before you resume it.',
};

/** Drafts and cloned sources are recorded by their full paths, which change when the data folder is another. */
export function movePaths(db: Database, from: string, to: string): void {
  const oldSeparator = from.startsWith('/') ? '/' : '\\';
  for (const table of TABLES_OF_PATHS) {
    for (const { path } of db.all<{ path: string }>(`SELECT path FROM ${table}`)) {
      if (!FOLDERS.some((folder) => path.startsWith([from, folder, ''].join(oldSeparator)))) continue;
      const moved = to + path.slice(from.length).replaceAll(oldSeparator, sep);
      db.run(`UPDATE OR REPLACE ${table} SET path = ? WHERE path = ?`, moved, path);
    }
  }
}

/**
 * A backup's journal knows nothing of what its runs did afterwards, so one that went on by itself could repeat an
 * effect. A run on a server has its journal there, and is left alone. Returns how many were stopped.
 */
export function holdRuns(db: Database): number {
  // Children first, since a parent is uncertain when its child is.
  const unfinished = db.all<{ id: string }>(
    'SELECT id FROM runs WHERE finished_at IS NULL AND remote IS NULL ORDER BY position DESC',
  );
  db.transaction(() => {
    for (const { id } of unfinished) interrupt(db, id, RESTORED);
  });
  return unfinished.length;
}
