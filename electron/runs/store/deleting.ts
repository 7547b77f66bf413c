import { Failure } from '#shared/failure';
import type { Database } from '../../store/database';
import { rootIdOf } from '../core/records';
import { rememberEffects } from './families';
import { readRun, unfinishedUnder } from './runs';
import { deleteUnusedSnapshots } from './snapshots';

/** All or none. A run's journal refers to its children, so a tree goes only as a whole, once all of it has ended. */
export function removeRuns(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const id of ids) refuseToRemove(db, id, ids);
    deleteTrees(db, ids);
  });
}

function refuseToRemove(db: Database, id: string, ids: string[]): void {
  const root = rootIdOf(readRun(db, id));
  if (!ids.includes(root)) {
    throw new Failure('child_run', `Run ${id} is a step of run ${root}, and is deleted with that.`);
  }
  const [going] = unfinishedUnder(db, readRun(db, root));
  if (going) {
    throw new Failure('unfinished_run', `Run ${going.id} is ${going.status}. Cancel it, or let it end, first.`);
  }
}

/** None of them may be driven. Returns how many runs went, children included. */
export function deleteTrees(db: Database, rootIds: string[]): number {
  rememberEffects(db, rootIds);
  const count = db.run('DELETE FROM runs WHERE root_id IN (SELECT value FROM json_each(?))', JSON.stringify(rootIds));
  deleteUnusedSnapshots(db);
  return count;
}

/**
 * The trees whose runs all ended before ?1, but for those with an outcome, and those with an ending that a
 * subscription has yet to be told of.
 */
const EXPIRED_TREES = `
  SELECT root_id, count(*) AS size FROM runs GROUP BY root_id
  HAVING count(finished_at) = count(*) AND max(finished_at) < ?1
    AND root_id NOT IN (SELECT root_id FROM outcomes JOIN runs ON runs.id = run_id)
    AND root_id NOT IN (
      SELECT run_id FROM run_endings WHERE cursor > (
        SELECT min(position) FROM triggers WHERE clock = 'runs' AND (enabled OR blocked_reason IS NOT NULL)))`;

const count = (db: Database, sql: string, ...values: number[]): number =>
  db.get<{ count: number | null }>(sql, ...values)?.count ?? 0;

/** Children included, as in a list of runs. */
export const countExpiredRuns = (db: Database, endedBefore: number): number =>
  count(db, `SELECT sum(size) AS count FROM (${EXPIRED_TREES})`, endedBefore);

/** Deletes up to `trees` of them in one transaction, and returns how many runs that was. */
export function deleteExpiredRuns(db: Database, endedBefore: number, trees: number): number {
  return db.transaction(() => {
    const roots = db.all<{ root_id: string }>(`${EXPIRED_TREES} LIMIT ?2`, endedBefore, trees);
    return deleteTrees(
      db,
      roots.map(({ root_id }) => root_id),
    );
  });
}

export const countRuns = (db: Database): number => count(db, 'SELECT count(*) AS count FROM runs');

/** Whether some process is driving a run, which would stop if it could not write for a few seconds. */
export const isAnyRunDriven = (db: Database): boolean =>
  db.get("SELECT 1 FROM runs WHERE status = 'running' AND lease_until > ?", Date.now()) !== undefined;
