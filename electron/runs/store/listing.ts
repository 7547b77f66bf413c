import type { RunStatus } from '#shared/contract/runs';
import type { Database } from '../../store/database';
import type { Row } from './rows';
import { RUN_ROWS, readRun, type StoredRun, selectRuns } from './runs';

export interface RunFilter {
  program?: string;
  /** Part of the program's name, in any case. */
  search?: string;
  statuses?: RunStatus[];
  before?: string;
  limit?: number;
}

export const PAGE = 200;

/** Matched here, since SQLite knows the case of ASCII letters only. */
function programsLike(db: Database, search: string): string[] {
  return db
    .all<{ program: string }>('SELECT DISTINCT program FROM runs')
    .map(({ program }) => program)
    .filter((name) => name.toLowerCase().includes(search.toLowerCase()));
}

/** Newest first. */
export function pageOfRuns(db: Database, { program, search, statuses, before, limit = PAGE }: RunFilter): StoredRun[] {
  const conditions = [
    ['program = ?', program],
    ['program IN (SELECT value FROM json_each(?))', search ? JSON.stringify(programsLike(db, search)) : undefined],
    ['status IN (SELECT value FROM json_each(?))', statuses?.length ? JSON.stringify(statuses) : undefined],
    ['position < ?', before === undefined ? Number.MAX_SAFE_INTEGER : readRun(db, before).position],
  ].filter((condition): condition is [string, string | number] => condition[1] !== undefined);
  const clauses = `${conditions.map(([test]) => test).join(' AND ')} ORDER BY position DESC LIMIT ?`;
  return selectRuns(db, clauses, ...conditions.map(([, value]) => value), limit);
}

export const latestRootRun = (db: Database, program: string): StoredRun | undefined =>
  selectRuns(db, 'program = ? AND parent_id IS NULL ORDER BY position DESC LIMIT 1', program)[0];

/** The runs that ended after `cursor`, in the order in which they did. The first cursor is 0. */
export function endingsAfter(db: Database, cursor: number, limit = PAGE): { cursor: number; run: StoredRun }[] {
  const sql =
    'SELECT cursor, runs.* FROM run_endings JOIN runs ON id = run_id WHERE cursor > ? ORDER BY cursor LIMIT ?';
  return db
    .all<Row & { cursor: number }>(sql, cursor, limit)
    .map((row) => ({ cursor: row.cursor, run: RUN_ROWS.decode(row) }));
}

/** The cursor of the latest ending. */
export const lastEnding = (db: Database): number =>
  db.get<{ cursor: number | null }>('SELECT max(cursor) AS cursor FROM run_endings')?.cursor ?? 0;
