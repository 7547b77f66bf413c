import { hostname } from 'node:os';
import type { RunStatus } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import { isAlive } from '../../base/is-alive';
import type { Database } from '../../store/database';
import { toColumn } from '../values';
import { type RunRow, readRun, requestCancel } from './runs';
import { abandonStep, examineEffectsInFlight } from './steps';
import { waitsUnder } from './waits';

/** The right to drive a run and write its journal. It lapses when the run stops or another generation claims it. */
export interface Lease {
  runId: string;
  generation: number;
}

export type Ending = { status: 'completed' | 'failed' | 'cancelled'; output?: Json; error?: FailureRecord };

const HELD = "id = ? AND generation = ? AND status = 'running'";

/** Gives nothing when the run has an owner, has ended or lives elsewhere. */
export function claim(db: Database, runId: string, until: number): Lease | undefined {
  const claimed = db.get<{ generation: number }>(
    `UPDATE runs SET status = 'running', generation = generation + 1, wake_at = NULL,
       owner_machine = ?, owner_pid = ?, lease_until = ?
     WHERE id = ? AND status != 'running' AND finished_at IS NULL AND remote IS NULL RETURNING generation`,
    ...[hostname(), process.pid, until, runId],
  );
  if (!claimed) return undefined;
  db.run('UPDATE run_values SET error = NULL WHERE run_id = ? AND error IS NOT NULL', runId);
  return { runId, generation: claimed.generation };
}

export function holds(db: Database, { runId, generation }: Lease): boolean {
  return db.get(`SELECT 1 FROM runs WHERE ${HELD}`, runId, generation) !== undefined;
}

export function renew(db: Database, { runId, generation }: Lease, until: number): void {
  db.run(`UPDATE runs SET lease_until = ? WHERE ${HELD}`, until, runId, generation);
}

export function ownerIsGone({ owner_machine, owner_pid, lease_until }: RunRow): boolean {
  return lease_until < Date.now() || (owner_machine === hostname() && !isAlive(owner_pid));
}

function release(db: Database, run: RunRow, status: RunStatus, wakeAt: number | null = null): void {
  db.run('UPDATE runs SET status = ?, wake_at = ? WHERE id = ?', status, wakeAt, run.id);
  db.run('UPDATE runs SET nudges = nudges + 1 WHERE id = ?', run.parent_id);
}

const isUncertain = (db: Database, run: RunRow): boolean =>
  waitsUnder(db, run).some(({ wait }) => wait.kind === 'uncertain');

/** For a run whose calls all wait. */
export function suspend(db: Database, runId: string, wakeAt: number): void {
  const run = readRun(db, runId);
  release(db, run, isUncertain(db, run) ? 'uncertain' : 'waiting', Number.isFinite(wakeAt) ? Math.ceil(wakeAt) : null);
}

/** For a run whose owner stopped midway. Returns whether that left one of its effects uncertain. */
export function interrupt(db: Database, runId: string, error?: FailureRecord): boolean {
  const run = readRun(db, runId);
  const unknown = examineEffectsInFlight(db, runId);
  // A cancel needs nobody's word to go on, so the next host to look finishes it.
  const idle = run.cancelling && !error ? 'queued' : 'interrupted';
  release(db, run, isUncertain(db, run) ? 'uncertain' : idle);
  if (error) db.run('UPDATE run_values SET error = ? WHERE run_id = ?', toColumn(error), runId);
  return unknown;
}

/** Returns the children that were still going, which are now being cancelled. */
export function finish(db: Database, runId: string, { status, output, error }: Ending): string[] {
  const open = db.all<{ number: number; child_run_id: string | null; unsafe: number }>(
    'SELECT number, child_run_id, unsafe FROM steps INDEXED BY open_steps WHERE run_id = ? AND finished_at IS NULL',
    runId,
  );
  for (const { number, unsafe } of open) {
    const message = `The run ended first.${unsafe ? ' This may or may not have happened.' : ''}`;
    abandonStep(db, runId, number, { code: 'withdrawn', message });
  }
  release(db, readRun(db, runId), status);
  db.run('UPDATE runs SET finished_at = ? WHERE id = ?', Date.now(), runId);
  db.run('UPDATE run_values SET output = ?, error = ? WHERE run_id = ?', toColumn(output), toColumn(error), runId);
  db.run('INSERT INTO run_endings (run_id) VALUES (?)', runId);
  return open.flatMap(({ child_run_id: child }) => (child ? requestCancel(db, child) : []));
}
