import type {
  Artifact,
  Run,
  RunGraph,
  RunStatus,
  RunSummary,
  Step,
  StepDetail,
  StepStatus,
  Wait,
} from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Graph } from '#shared/formats/format';
import type { Json, JsonObject } from '#shared/json';
import type { Database } from '../../store/database';
import { type RunRow, readRun, readValues } from '../store/runs';
import { outcomeOf, readStep, type StepRow } from '../store/steps';
import { allWaits, waitsUnder } from '../store/waits';
import { fromColumn, toColumn } from '../values';
import { findingsOf } from './findings';

const PAGE = 200;
const NEEDS_A_PERSON: readonly Wait['kind'][] = ['question', 'consent', 'uncertain'];

/** All but the large values. */
export const STEP_COLUMNS =
  'number, key, attempt, kind, label, tool, node, status, started_at, finished_at, child_run_id, usage';

export function toSummary(db: Database, run: RunRow): RunSummary {
  const last = db.get<{ number: number | null }>('SELECT max(number) AS number FROM steps WHERE run_id = ?', run.id);
  return {
    id: run.id,
    program: run.program,
    format: run.format,
    digest: run.digest,
    revision: run.revision ?? undefined,
    subject: JSON.parse(run.subject),
    status: run.status,
    cancelling: run.cancelling && run.finished_at === null ? true : undefined,
    parentId: run.parent_id ?? undefined,
    createdAt: run.created_at,
    finishedAt: run.finished_at ?? undefined,
    stepCount: Math.max(0, last?.number ?? 0),
    usage: fromColumn(run.usage),
  };
}

export interface RunFilter {
  program?: string;
  /** Part of the program's name, in any case. */
  search?: string;
  statuses?: RunStatus[];
  before?: string;
  limit?: number;
}

/** Matched here, since SQLite knows the case of ASCII letters only. */
function programsLike(db: Database, search: string): string[] {
  return db
    .all<RunRow>('SELECT DISTINCT program FROM runs')
    .map(({ program }) => program)
    .filter((name) => name.toLowerCase().includes(search.toLowerCase()));
}

export function listRuns(db: Database, { program, search, statuses, before, limit = PAGE }: RunFilter): RunSummary[] {
  const conditions = [
    ['program = ?', program],
    ['program IN (SELECT value FROM json_each(?))', search ? JSON.stringify(programsLike(db, search)) : undefined],
    ['status IN (SELECT value FROM json_each(?))', statuses?.length ? JSON.stringify(statuses) : undefined],
    ['position < ?', before === undefined ? Number.MAX_SAFE_INTEGER : readRun(db, before).position],
  ].filter((condition): condition is [string, string | number] => condition[1] !== undefined);
  const sql = `SELECT * FROM runs WHERE ${conditions.map(([test]) => test).join(' AND ')} ORDER BY position DESC LIMIT ?`;
  return db.all<RunRow>(sql, ...conditions.map(([, value]) => value), limit).map((run) => toSummary(db, run));
}

export function finishedAfter(db: Database, cursor: number, limit = PAGE): { cursor: number; run: RunSummary }[] {
  const sql =
    'SELECT cursor, runs.* FROM run_endings JOIN runs ON id = run_id WHERE cursor > ? ORDER BY cursor LIMIT ?';
  return db
    .all<RunRow & { cursor: number }>(sql, cursor, limit)
    .map((row) => ({ cursor: row.cursor, run: toSummary(db, row) }));
}

export function showRun(db: Database, id: string): Run {
  const run = readRun(db, id);
  const { terms, graph, ...values } = readValues(db, id);
  const waits = waitsUnder(db, run).filter(({ number }) => number > 0);
  return {
    ...toSummary(db, run),
    ...values,
    workdir: terms.workdir,
    waits: waits.map(({ wait }) => wait),
    hasGraph: graph !== undefined,
    artifacts: db
      .all<Artifact>('SELECT path FROM run_artifacts WHERE run_id = ? ORDER BY rowid', id)
      .map(({ path }) => ({ path })),
    ...findingsOf(db, run),
  };
}

/** A child's step shows what the child is waiting for. */
function shownStatus(db: Database, step: Pick<StepRow, 'status' | 'child_run_id'>): StepStatus {
  if (step.status !== 'running' || step.child_run_id === null) return step.status;
  const { status } = readRun(db, step.child_run_id);
  return status === 'waiting' || status === 'uncertain' ? status : step.status;
}

export function showGraph(db: Database, id: string): RunGraph {
  const { graph = { nodes: [], edges: [] } } = readValues(db, id);
  return { graph, nodes: nodeStatuses(db, id, graph) };
}

/** That of the node's latest step, unless an earlier one is still open. */
function nodeStatuses(db: Database, id: string, graph: Graph): RunGraph['nodes'] {
  const latest = db.all<StepRow>(
    `SELECT steps.node, status, child_run_id FROM json_each(?2) AS wanted CROSS JOIN steps ON run_id = ?1 AND number =
       (SELECT max(number) FROM steps WHERE run_id = ?1 AND node = wanted.value AND number > 0)`,
    ...[id, JSON.stringify(graph.nodes.map((node) => JSON.stringify(node.id)))],
  );
  const open = db.all<StepRow>(
    `SELECT node, status, child_run_id FROM steps INDEXED BY open_steps
     WHERE run_id = ? AND finished_at IS NULL AND number > 0 AND node IS NOT NULL ORDER BY status = 'uncertain'`,
    id,
  );
  return Object.fromEntries([...latest, ...open].map((step) => [fromColumn(step.node), shownStatus(db, step)]));
}

export function toStep(db: Database, row: StepRow): Step {
  return {
    number: row.number,
    key: JSON.parse(row.key),
    attempt: row.attempt,
    kind: row.kind,
    label: JSON.parse(row.label),
    tool: fromColumn(row.tool),
    node: fromColumn(row.node),
    status: shownStatus(db, row),
    startedAt: row.started_at,
    finishedAt: row.finished_at ?? undefined,
    childRunId: row.child_run_id ?? undefined,
    usage: fromColumn(row.usage),
  };
}

export function listSteps(
  db: Database,
  id: string,
  before = Number.MAX_SAFE_INTEGER,
  limit = PAGE,
  { node, key }: { node?: string; key?: string } = {},
): Step[] {
  const sql = `SELECT ${STEP_COLUMNS} FROM steps
    WHERE run_id = ?1 AND number > 0 AND number < ?2 AND (?3 IS NULL OR node = ?3) AND (?4 IS NULL OR key = ?4)
    ORDER BY number DESC LIMIT ?5`;
  return db
    .all<StepRow>(sql, readRun(db, id).id, before, toColumn(node), toColumn(key), limit)
    .map((row) => toStep(db, row))
    .reverse();
}

export function showStep(db: Database, id: string, number: number): StepDetail {
  const row = readStep(db, readRun(db, id).id, number);
  if (!row) throw new Failure('unknown_step', `Run ${id} has no step ${number}.`);
  const step = toStep(db, row);
  const { value: output, error } = outcomeOf(row);
  return {
    ...step,
    input: JSON.parse(row.input),
    inputDigest: row.input_digest,
    idempotencyKey: JSON.parse(row.idempotency_key),
    binding: { handler: step.tool ?? step.kind, ...fromColumn<JsonObject>(row.binding) },
    output,
    error,
    artifacts: fromColumn(row.artifacts) ?? [],
  };
}

export function inbox(db: Database): Wait[] {
  return allWaits(db)
    .map(({ wait }) => wait)
    .filter(({ kind }) => NEEDS_A_PERSON.includes(kind));
}

export function lastInput(db: Database, program: string): { input: Json; workdir: string } | null {
  const sql = 'SELECT id FROM runs WHERE program = ? AND parent_id IS NULL ORDER BY position DESC LIMIT 1';
  const run = db.get<RunRow>(sql, program);
  if (!run) return null;
  const { input, terms } = readValues(db, run.id);
  return { input, workdir: terms.workdir };
}
