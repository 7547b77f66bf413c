import type { Step } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { piecesOf } from '#shared/packed-json';
import type { Topic } from '#shared/run-context';
import { toColumn } from '../../store/columns';
import { pieceReader } from '../../store/content';
import type { Database, SqlValue } from '../../store/database';
import { lineageOf, type RecordedCall, type Reply, type RunRecord, rootIdOf, type StepRecord } from '../core/records';
import { assignments, insertion, type Row, rowCodec } from './rows';

export const STEP_ROWS = rowCodec<StepRecord>({
  runId: 'plain',
  number: 'plain',
  key: 'json',
  attempt: 'plain',
  kind: 'plain',
  label: 'json',
  subject: 'json',
  tool: 'json',
  node: 'json',
  topic: 'plain',
  compensating: 'flag',
  inputDigest: 'plain',
  originDigest: 'plain',
  idempotencyKey: 'json',
  status: 'plain',
  unsafe: 'flag',
  sentAt: 'plain',
  turn: 'plain',
  madeAfterTurn: 'plain',
  clock: 'plain',
  startedAt: 'plain',
  finishedAt: 'plain',
  childRunId: 'plain',
  usage: 'json',
  reused: 'json',
  wait: 'json',
  reply: 'json',
  approved: 'json',
  binding: 'json',
  artifacts: 'json',
  error: 'json',
  input: 'plain',
  output: 'plain',
});

/** A step without the values that may be large. */
export type StepSummary = Step & Pick<StepRecord, 'turn' | 'unsafe' | 'compensating'>;

export type Attempt = StepSummary & Pick<StepRecord, 'error' | 'madeAfterTurn'>;

const SUMMARY = `number, key, attempt, kind, label, subject, tool, node, status, started_at, finished_at, child_run_id,
  usage, reused, turn, unsafe, compensating`;

const select = (db: Database, sql: string, ...values: SqlValue[]): StepRecord[] =>
  db.all<Row>(sql, ...values).map(STEP_ROWS.decode);

export function insertStep(db: Database, row: Row): void {
  db.run(`INSERT INTO steps ${insertion(row)}`, ...Object.values(row));
}

export function updateStep(db: Database, runId: string, number: number, row: Row): void {
  db.run(`UPDATE steps SET ${assignments(row)} WHERE run_id = ? AND number = ?`, ...Object.values(row), runId, number);
}

export function storeReply(db: Database, runId: string, number: number, reply: Reply): void {
  db.run(
    'UPDATE steps SET reply = ? WHERE run_id = ? AND number = ? AND reply IS NULL',
    toColumn(reply),
    runId,
    number,
  );
}

export function findStep(db: Database, runId: string, number: number, columns = '*'): StepRecord | undefined {
  return select(db, `SELECT ${columns} FROM steps WHERE run_id = ? AND number = ?`, runId, number)[0];
}

export function readStep(db: Database, runId: string, number: number, columns?: string): StepRecord {
  const step = findStep(db, runId, number, columns);
  if (!step) throw new Failure('unknown_step', `Run ${runId} has no step ${number}.`);
  return step;
}

export const allSteps = (db: Database, runId: string): StepRecord[] =>
  select(db, 'SELECT * FROM steps WHERE run_id = ? ORDER BY number', runId);

export const openSteps = (db: Database, runId: string): StepRecord[] =>
  select(db, 'SELECT * FROM steps INDEXED BY open_steps WHERE run_id = ? AND finished_at IS NULL', runId);

export const stepSummaries = (db: Database, runId: string): StepSummary[] =>
  select(db, `SELECT ${SUMMARY} FROM steps WHERE run_id = ? ORDER BY number`, runId);

/** A call's earlier attempts come before its later ones. */
/** The attempts that it sent itself, and that are not safe to repeat. */
export const sentEffects = (db: Database, runId: string): StepRecord[] =>
  select(
    db,
    `SELECT ${SUMMARY}, error FROM steps WHERE run_id = ? AND unsafe AND reused IS NULL ORDER BY number`,
    runId,
  );

export const allAttempts = (db: Database, runId: string): Attempt[] =>
  select(db, `SELECT ${SUMMARY}, error, made_after_turn FROM steps WHERE run_id = ? ORDER BY attempt`, runId);

export function hasStepFailedWith(db: Database, rootId: string, code: string): boolean {
  const sql = `SELECT 1 FROM runs CROSS JOIN steps ON run_id = id
    WHERE root_id = ? AND steps.status = 'failed' AND error ->> 'code' = ?`;
  return db.get(sql, rootId, code) !== undefined;
}

export function recordedCalls(db: Database, runId: string): RecordedCall[] {
  const columns = 'key, number, attempt, kind, tool, input_digest, origin_digest, turn, finished_at, clock';
  return select(db, `SELECT ${columns} FROM steps WHERE run_id = ? ORDER BY attempt`, runId);
}

export function stepCount(db: Database, runId: string): number {
  const last = db.get<{ number: number | null }>('SELECT max(number) AS number FROM steps WHERE run_id = ?', runId);
  return Math.max(0, last?.number ?? 0);
}

export const hasSteps = (db: Database, runId: string): boolean =>
  db.get('SELECT 1 FROM steps WHERE run_id = ?', runId) !== undefined;

export type StepFilter = { before?: number; limit: number; node?: string; key?: string };

/** The last `limit` of the timeline, in ascending order. Only the cancelled ones have their error. */
export function pageOfSteps(db: Database, runId: string, { before, limit, node, key }: StepFilter): Attempt[] {
  const sql = `SELECT ${SUMMARY}, iif(status = 'cancelled', error, NULL) AS error FROM steps
    WHERE run_id = ?1 AND number > 0 AND number < ?2 AND (?3 IS NULL OR node = ?3) AND (?4 IS NULL OR key = ?4)
    ORDER BY number DESC LIMIT ?5`;
  return select(db, sql, runId, before ?? Number.MAX_SAFE_INTEGER, toColumn(node), toColumn(key), limit).reverse();
}

/** The latest step of each of these nodes, then the open steps, and of those the uncertain ones last. */
export function stepsAtNodes(
  db: Database,
  runId: string,
  nodes: string[],
): Pick<Step, 'node' | 'status' | 'childRunId' | 'reused'>[] {
  const latest = `SELECT steps.node, status, child_run_id, reused FROM json_each(?2) AS wanted CROSS JOIN steps ON run_id = ?1
    AND number = (SELECT max(number) FROM steps WHERE run_id = ?1 AND node = wanted.value AND number > 0)`;
  const open = `SELECT node, status, child_run_id FROM steps INDEXED BY open_steps
    WHERE run_id = ? AND finished_at IS NULL AND number > 0 AND node IS NOT NULL ORDER BY status = 'uncertain'`;
  return [...select(db, latest, runId, JSON.stringify(nodes.map(toColumn))), ...select(db, open, runId)];
}

/** What the run and its descendants have noted on this topic, oldest first. */
export function notesUnder(db: Database, run: RunRecord, topic: Topic): { runId: string; output: string }[] {
  return db
    .all<Record<'id' | 'ancestors' | 'output', string>>(
      `SELECT id, ancestors, output FROM runs CROSS JOIN steps INDEXED BY steps_by_topic ON run_id = id
       WHERE root_id = ? AND topic = ? AND output IS NOT NULL ORDER BY steps.finished_at, number`,
      ...[rootIdOf(run), topic],
    )
    .filter(({ id, ancestors }) => lineageOf({ id, ancestors: JSON.parse(ancestors) }).includes(run.id))
    .map(({ id, output }) => ({ runId: id, output }));
}

/** The pieces that these steps' arguments and results need, by digest. */
export function piecesOfSteps(db: Database, steps: Pick<StepRecord, 'input' | 'output'>[]): Map<string, string> {
  const values = steps.flatMap(({ input, output = '' }) => [input, output]);
  return piecesOf(values, pieceReader(db));
}
