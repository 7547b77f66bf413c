import { addUsage } from '#shared/agents/usage';
import type { Preview, Step, StepStatus, Usage } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Json, JsonObject } from '#shared/json';
import type { Place } from '#shared/run-context';
import type { Database } from '../../store/database';
import { fromColumn, toColumn } from '../values';
import { abandonStep, type Outcome, outcomeOf, type StepRow, type StepWait } from './steps';
import type { Writer } from './writer';

/** What makes a call the same on every attempt and every replay. */
export interface CallIdentity {
  place: Place;
  kind: Step['kind'];
  label: string;
  tool?: string;
  input: Json;
  inputDigest: string;
  idempotencyKey: string;
}

export interface Attempt {
  number: number;
  attempt: number;
}

/** The state of an attempt that has not ended. */
export interface Progress {
  status: 'running' | 'waiting' | 'uncertain';
  wait?: StepWait;
  unsafe?: boolean;
  approved?: Preview;
  childRunId?: string;
  /** What is known of its binding so far, which stays if it never gets an outcome. */
  binding?: JsonObject;
}

/** A call's latest attempt, as the run's last owner left it. */
export type Recorded = Attempt & Pick<StepRow, 'kind' | 'input_digest' | 'turn'>;

/** One run's steps. Writes go through its `Writer`, which says when they are durable. */
export interface Journal {
  /** By key. */
  readonly recorded: ReadonlyMap<string, Recorded>;
  outcome(step: Attempt): Outcome;
  open(call: CallIdentity, attempt: number, progress: Progress): Attempt;
  /** Also discards the reply to what it waited for before. */
  update(step: Attempt, progress: Progress): void;
  /** `turn` is absent when no driver is left to get the result. */
  close(step: Attempt, outcome: Outcome, turn?: number): void;
  abandon(step: Attempt, failure: Failure): void;
  recordCancel(turn: number): void;
}

export function openJournal(db: Database, writer: Writer, runId: string, lineage: string[]): Journal {
  const rows = db.all<Recorded & { key: string }>(
    'SELECT key, number, attempt, kind, input_digest, turn FROM steps WHERE run_id = ? ORDER BY attempt',
    runId,
  );
  let last = rows.reduce((most, { number }) => Math.max(most, number), 0);
  let lastBackground = rows.reduce((least, { number }) => Math.min(least, number), 0);
  const write = (sql: string, ...values: (string | number | null)[]): void =>
    writer.defer(() => db.run(sql, ...values));

  function account({ usage, artifacts = [] }: Outcome): void {
    for (const id of lineage) {
      if (usage) writer.defer(() => chargeRun(db, id, usage));
      for (const { path } of artifacts) write('INSERT OR IGNORE INTO run_artifacts VALUES (?, ?)', id, path);
    }
  }

  return {
    recorded: new Map(rows.map((row) => [JSON.parse(row.key), row])),
    outcome({ number }) {
      const row = db.get<StepRow>('SELECT output, error FROM steps WHERE run_id = ? AND number = ?', runId, number);
      if (!row) throw new Failure('missing_step', `Step ${number} is missing from the journal.`);
      return outcomeOf(row);
    },
    open({ place, kind, label, tool, input, inputDigest, idempotencyKey }, attempt, progress) {
      const number = place.background ? --lastBackground : ++last;
      write(
        `INSERT INTO steps (run_id, number, attempt, kind, key, label, tool, node, idempotency_key, input,
           input_digest, compensating, started_at, status, unsafe, wait, approved, child_run_id, binding)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[runId, number, attempt, kind],
        ...[place.key, label, tool, place.node, idempotencyKey, input].map(toColumn),
        ...[inputDigest, place.compensating ? 1 : 0, Date.now(), ...progressColumns(progress)],
      );
      return { number, attempt };
    },
    update({ number }, progress) {
      write(
        `UPDATE steps SET status = ?, unsafe = ?, wait = ?, approved = ?, child_run_id = ?,
           binding = coalesce(?, binding), reply = NULL
         WHERE run_id = ? AND number = ?`,
        ...[...progressColumns(progress), runId, number],
      );
    },
    close({ number }, outcome, turn) {
      const { value = null, error, usage, binding, artifacts } = outcome;
      const fired = number < 0 && !error;
      write(
        `UPDATE steps SET number = ?, status = ?, turn = ?, finished_at = ?,
           output = ?, error = ?, usage = ?, binding = coalesce(?, binding), artifacts = ?
         WHERE run_id = ? AND number = ?`,
        ...[fired ? ++last : number, statusOf(outcome), turn ?? null, Date.now()],
        ...[error ? undefined : value, error, usage, binding, artifacts].map(toColumn),
        ...[runId, number],
      );
      account(outcome);
    },
    abandon: ({ number }, { code, message }) => writer.defer(() => abandonStep(db, runId, number, { code, message })),
    recordCancel: (turn) => write('UPDATE runs SET cancel_turn = ? WHERE id = ?', turn, runId),
  };
}

function progressColumns({
  status,
  unsafe,
  wait,
  approved,
  childRunId,
  binding,
}: Progress): (string | number | null)[] {
  return [status, unsafe ? 1 : 0, toColumn(wait), toColumn(approved), childRunId ?? null, toColumn(binding)];
}

export function statusOf({ error }: Outcome): StepStatus {
  if (!error) return 'completed';
  return error.code === 'cancelled' || error.code === 'withdrawn' ? 'cancelled' : 'failed';
}

function chargeRun(db: Database, id: string, usage: Usage): void {
  const row = db.get<{ usage: string | null }>('SELECT usage FROM runs WHERE id = ?', id);
  const soFar = fromColumn<Usage>(row?.usage ?? null);
  db.run('UPDATE runs SET usage = ? WHERE id = ?', toColumn(soFar ? addUsage(soFar, usage) : usage), id);
}
