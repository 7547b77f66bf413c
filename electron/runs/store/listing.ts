import type { RunStatus } from '#shared/contract/runs';
import { searchWords } from '#shared/search';
import type { Database } from '../../store/database';
import type { Row } from './rows';
import { RUN_ROWS, readRun, type StoredRun, selectRuns } from './runs';

export interface RunFilter {
  program?: string;
  search?: string;
  statuses?: RunStatus[];
  since?: number;
  until?: number;
  before?: string;
  limit?: number;
}

export const PAGE = 200;

/** A shorter word would be found in ids by chance. */
const SHORTEST_PART_OF_ID = 4;

const HAS_EVERY_WORD = `NOT EXISTS (
  SELECT 1 FROM json_each(?) AS word
  WHERE NOT (length(word.value) >= ${SHORTEST_PART_OF_ID} AND instr(replace(runs.id, '-', '_'), word.value))
    AND NOT EXISTS (SELECT 1 FROM run_search WHERE run_id = runs.id AND instr(searchable, word.value)))`;

/** Newest first. */
export function pageOfRuns(db: Database, filter: RunFilter): StoredRun[] {
  const { program, search, statuses, since, until, before, limit = PAGE } = filter;
  const conditions = [
    ['program = ?', program],
    ['created_at >= ?', since],
    ['created_at < ?', until],
    [HAS_EVERY_WORD, search ? JSON.stringify(searchWords(search)) : undefined],
    ['status IN (SELECT value FROM json_each(?))', statuses?.length ? JSON.stringify(statuses) : undefined],
    ['position < ?', before === undefined ? Number.MAX_SAFE_INTEGER : readRun(db, before).position],
  ].filter((condition): condition is [string, string | number] => condition[1] !== undefined);
  const clauses = `${conditions.map(([test]) => test).join(' AND ')} AND NOT trial ORDER BY position DESC LIMIT ?`;
  return selectRuns(db, clauses, ...conditions.map(([, value]) => value), limit);
}

export const interruptedRoots = (db: Database): StoredRun[] =>
  selectRuns(db, "status = 'interrupted' AND parent_id IS NULL AND NOT trial ORDER BY position");

export const latestRootRun = (db: Database, program: string): StoredRun | undefined =>
  selectRuns(db, 'program = ? AND parent_id IS NULL AND NOT trial ORDER BY position DESC LIMIT 1', program)[0];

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
