// The runs that live on Temporal. Their rows here are a mirror, which no local host drives.
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import { insertion, type Row, rowCodec } from './rows';
import { selectRuns } from './runs';
import { insertStep, STEP_ROWS } from './steps';

/** How far the mirror of a root run and its children has come. */
export interface SyncState {
  /** The run's arrivals when its replies were last sent. Absent until the server has the run. */
  sentArrivals?: number;
  /** The workflow's latest change that is here. */
  revision: number;
  /** Where the workflow's history ended when it was last read. */
  history?: string;
  /** Why the mirror may be behind. */
  notice?: string;
  /** How often the run has been moved to a new workflow. */
  handovers: number;
}

const SYNC_ROWS = rowCodec<SyncState>({
  sentArrivals: 'plain',
  revision: 'plain',
  history: 'plain',
  notice: 'plain',
  handovers: 'plain',
});

export function findSyncState(db: Database, rootId: string): SyncState | undefined {
  const row = db.get<Row>('SELECT * FROM mirrors WHERE run_id = ?', rootId);
  return row && SYNC_ROWS.decode(row);
}

export function saveSyncState(db: Database, rootId: string, state: SyncState): void {
  const row = { run_id: rootId, ...SYNC_ROWS.encode(state) };
  db.run(`INSERT OR REPLACE INTO mirrors ${insertion(row)}`, ...Object.values(row));
}

export const unfinishedRemoteIds = (db: Database): string[] =>
  selectRuns(db, 'remote IS NOT NULL AND parent_id IS NULL AND finished_at IS NULL').map(({ id }) => id);

/** `formerNumber` is the one that a background step had before it fired. */
export function replaceStep(db: Database, step: StepRecord, formerNumber: number): void {
  const row = STEP_ROWS.encode(step);
  const sql = 'DELETE FROM steps WHERE run_id = ? AND (number = ? OR (number = ? AND key = ?))';
  db.run(sql, step.runId, step.number, formerNumber, row.key ?? null);
  insertStep(db, row);
}
