// The local engine's runs, by what they need of it.
import type { Database } from '../../store/database';
import { type StoredRun, selectRuns } from './runs';

const RUNNING = "status = 'running' AND remote IS NULL";
const QUEUED = "status = 'queued' AND remote IS NULL";
const SUSPENDED = "status IN ('waiting', 'uncertain')";

/** Children before their parents. */
export const runningRuns = (db: Database): StoredRun[] => selectRuns(db, `${RUNNING} ORDER BY position DESC`);

/** Children before their parents. */
export const unfinishedRuns = (db: Database): StoredRun[] =>
  selectRuns(db, 'finished_at IS NULL AND remote IS NULL ORDER BY position DESC');

/** In every process that shares the data folder. */
export const runningCount = (db: Database): number =>
  db.get<{ count: number }>(`SELECT count(*) AS count FROM runs WHERE ${RUNNING}`)?.count ?? 0;

export const hasRunningChild = (db: Database, parentId: string): boolean =>
  db.get(`SELECT 1 FROM runs WHERE ${RUNNING} AND parent_id = ?`, parentId) !== undefined;

/** Oldest first. */
export const queuedRuns = (db: Database, limit: number): StoredRun[] =>
  selectRuns(db, `${QUEUED} ORDER BY position LIMIT ?`, Math.max(0, limit));

export const queuedCancels = (db: Database): StoredRun[] => selectRuns(db, `${QUEUED} AND cancelling`);

export const runsDueBy = (db: Database, time: number): StoredRun[] =>
  selectRuns(db, `${SUSPENDED} AND wake_at <= ?`, time);

export const nextWakeTime = (db: Database): number =>
  db.get<{ at: number | null }>(`SELECT min(wake_at) AS at FROM runs WHERE ${SUSPENDED}`)?.at ?? Infinity;
