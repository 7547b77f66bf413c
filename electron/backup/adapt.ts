import { sep } from 'node:path';
import type { FailureRecord } from '#shared/failure';
import { unfinishedRuns } from '../runs/store/queue';
import { interrupt } from '../runs/store/transitions';
import type { Database } from '../store/database';
import { TABLES_BY_PATH } from '../store/program-paths';
import { holdTriggers } from '../triggers/manage';
import { FOLDERS } from './archive';

const TABLES_OF_PATHS = ['sources', ...TABLES_BY_PATH];

const RESTORED: FailureRecord = {
  code: 'restored',
  message:
    'This run comes from a backup, and may have gone further since. Check what it has done before you resume it.',
};

const RESTORED_TRIGGER = 'It comes from a backup, and may have fired since, here or elsewhere. Enable it to go on.';

export interface Held {
  /** How many runs were unfinished, and now wait to be resumed. */
  heldRuns: number;
  /** How many triggers were on, and now wait to be enabled. */
  heldTriggers: number;
}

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

/** A backup knows nothing of what happened afterwards, so whatever went on by itself could repeat an effect. */
export function holdWork(db: Database): Held {
  return { heldRuns: holdRuns(db), heldTriggers: holdTriggers(db, RESTORED_TRIGGER) };
}

/** A run on a server has its journal there, and is left alone. */
function holdRuns(db: Database): number {
  // Children first, since a parent is uncertain when its child is.
  const unfinished = unfinishedRuns(db);
  db.transaction(() => {
    for (const { id } of unfinished) interrupt(db, id, RESTORED);
  });
  return unfinished.length;
}
