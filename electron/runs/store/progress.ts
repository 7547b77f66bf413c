import type { Database } from '../../store/database';

/** When a call of the run or its descendants last got its result, or 0. */
export function lastProgressAt(db: Database, rootId: string): number {
  const sql = `SELECT max(steps.finished_at) AS at FROM runs JOIN steps ON run_id = runs.id
    WHERE root_id = ? AND steps.status = 'completed'`;
  return db.get<{ at: number | null }>(sql, rootId)?.at ?? 0;
}
