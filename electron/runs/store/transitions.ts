// How a run stops being driven. Call each within a transaction.
import type { FailureRecord } from '#shared/failure';
import { holdJson, readJson } from '../../store/content';
import type { Database } from '../../store/database';
import { abandonment, INTERRUPTED, uncertainty, untoldUsage } from '../core/journal';
import { type Ending, rootIdOf, type StepRecord } from '../core/records';
import { changeRun, charge, readRun, requestCancel, type StoredRun, setError } from './runs';
import { openSteps, STEP_ROWS, updateStep } from './steps';
import { waitsUnder } from './waits';

const IN_DOUBT = { reason: 'Repertoire stopped while this was under way, so it may or may not have happened.' };

const isUncertain = (db: Database, run: StoredRun): boolean =>
  waitsUnder(db, run).some(({ wait }) => wait.kind === 'uncertain');

function changeStep(db: Database, { runId, number }: StepRecord, change: Partial<StepRecord>): void {
  updateStep(db, runId, number, STEP_ROWS.encode(change));
}

/** For a run whose calls all wait. */
export function suspend(db: Database, runId: string, wakeAt: number): void {
  const status = isUncertain(db, readRun(db, runId)) ? 'uncertain' : 'waiting';
  changeRun(db, runId, { status, wakeAt: Number.isFinite(wakeAt) ? Math.ceil(wakeAt) : undefined });
}

/** For a run whose owner stopped midway. Returns whether that left one of its effects uncertain. */
export function interrupt(db: Database, runId: string, error?: FailureRecord): boolean {
  const run = readRun(db, runId);
  const open = openSteps(db, runId);
  // Left in the queue, a child would start unasked, and take its parent along.
  for (const { childRunId } of open) {
    const child = childRunId && readRun(db, childRunId);
    if (child && child.status === 'queued' && !child.cancelling) interrupt(db, child.id);
  }
  const inFlight = open.filter(({ kind, status }) => kind === 'effect' && status === 'running');
  for (const step of inFlight) {
    const wait = step.unsafe && uncertainty({ ...step, input: readJson(db, step.input) }, IN_DOUBT);
    changeStep(db, step, wait ? { status: 'uncertain', wait } : abandonment(INTERRUPTED));
    const usage = untoldUsage(step.tool);
    if (!usage) continue;
    changeStep(db, step, { usage });
    charge(db, run, usage);
  }
  // A cancel needs nobody's word to go on, so the next host to look finishes it.
  const idle = run.cancelling && !error ? 'queued' : 'interrupted';
  changeRun(db, runId, { status: isUncertain(db, run) ? 'uncertain' : idle, wakeAt: undefined });
  if (error) setError(db, runId, error);
  return inFlight.some(({ unsafe }) => unsafe);
}

/** Returns the children that were still going, which are now being cancelled. */
export function finish(
  db: Database,
  runId: string,
  { status, output, error }: Ending,
  finishedAt = Date.now(),
): string[] {
  const open = openSteps(db, runId);
  for (const step of open) {
    const message = `The run ended first.${step.unsafe ? ' This may or may not have happened.' : ''}`;
    changeStep(db, step, abandonment({ code: 'withdrawn', message }));
  }
  changeRun(db, runId, { status, finishedAt, wakeAt: undefined });
  const packed = output === undefined ? null : holdJson(db, rootIdOf(readRun(db, runId)), output);
  db.run('UPDATE run_values SET output = ? WHERE run_id = ?', packed, runId);
  setError(db, runId, error);
  // No subscription hears of a trial.
  db.run('INSERT INTO run_endings (run_id) SELECT id FROM runs WHERE id = ? AND NOT trial', runId);
  return open.flatMap(({ childRunId }) => (childRunId ? requestCancel(db, childRunId) : []));
}
