import type { Artifact, Preview, Step, StepStatus, Usage, Wait } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import type { Json, JsonObject } from '#shared/json';
import type { Database } from '../../store/database';
import type { Need } from '../../tools/tool';
import { fromColumn, toColumn } from '../values';

export interface StepRow {
  run_id: string;
  number: number;
  key: string;
  attempt: number;
  kind: Step['kind'];
  label: string;
  tool: string | null;
  node: string | null;
  compensating: number;
  input_digest: string;
  idempotency_key: string;
  status: StepStatus;
  unsafe: number;
  turn: number | null;
  started_at: number;
  finished_at: number | null;
  child_run_id: string | null;
  usage: string | null;
  wait: string | null;
  reply: string | null;
  approved: string | null;
  binding: string | null;
  artifacts: string | null;
  error: string | null;
  input: string;
  output: string | null;
}

type Particulars<Each> = Each extends Wait ? Omit<Each, 'runId' | 'program' | 'key'> : never;

/** What a step waits for. Anyone may store a reply beside it, once; the run's owner acts on the reply. */
export type StepWait = Particulars<Wait> & { need?: Need };

export type Reply = { value: Json } | { expired: true };

/** How a call ended. */
export interface Outcome {
  value?: Json;
  error?: FailureRecord;
  usage?: Usage;
  artifacts?: Artifact[];
  binding?: JsonObject;
}

export function readStep(db: Database, runId: string, number: number): StepRow | undefined {
  return db.get('SELECT * FROM steps WHERE run_id = ? AND number = ?', runId, number);
}

export function outcomeOf(step: Pick<StepRow, 'output' | 'error'>): Outcome {
  return { value: fromColumn(step.output), error: fromColumn(step.error) };
}

/** False when another reply came first. */
export function storeReply(db: Database, runId: string, number: number, reply: Reply): boolean {
  const sql = 'UPDATE steps SET reply = ? WHERE run_id = ? AND number = ? AND reply IS NULL';
  return db.run(sql, toColumn(reply), runId, number) > 0;
}

/** The preview that was approved, or else the arguments, since the files may no longer be as the effect found them. */
export function uncertainty(step: Pick<StepRow, 'tool' | 'input' | 'approved'>, reason: string): StepWait {
  const preview = fromColumn<Preview>(step.approved) ?? {
    title: fromColumn<string>(step.tool) ?? '',
    kind: 'text',
    text: JSON.stringify(JSON.parse(step.input), null, 2),
  };
  return { kind: 'uncertain', preview, reason, since: Date.now() };
}

/** Ends an attempt that gives the driver no result. The call's next attempt, if any, is a step of its own. */
export function abandonStep(db: Database, runId: string, number: number, error: FailureRecord): void {
  db.run(
    "UPDATE steps SET status = 'cancelled', finished_at = ?, error = ? WHERE run_id = ? AND number = ?",
    ...[Date.now(), toColumn(error), runId, number],
  );
}

export const INTERRUPTED: FailureRecord = { code: 'interrupted', message: 'The run stopped during this attempt.' };

/** Examines every effect that was in flight when the run's owner stopped. Returns whether any is now uncertain. */
export function examineEffectsInFlight(db: Database, runId: string): boolean {
  const steps = db.all<StepRow>(
    `SELECT * FROM steps INDEXED BY open_steps
     WHERE run_id = ? AND finished_at IS NULL AND kind = 'effect' AND status = 'running'`,
    runId,
  );
  for (const step of steps.filter(({ unsafe }) => !unsafe)) abandonStep(db, runId, step.number, INTERRUPTED);
  const unknown = steps.filter(({ unsafe }) => unsafe);
  for (const step of unknown) {
    const wait = uncertainty(step, 'Repertoire stopped while this was under way, so it may or may not have happened.');
    db.run(
      "UPDATE steps SET status = 'uncertain', wait = ? WHERE run_id = ? AND number = ?",
      toColumn(wait),
      runId,
      step.number,
    );
  }
  return unknown.length > 0;
}
