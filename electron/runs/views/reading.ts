import type {
  Interruption,
  Run,
  RunGraph,
  RunSummary,
  Step,
  StepDetail,
  StepStatus,
  Wait,
} from '#shared/contract/runs';
import type { Json } from '#shared/json';
import { readJson } from '../../store/content';
import type { Database } from '../../store/database';
import { isPutOff } from '../core/calls/delays';
import { parentIdOf } from '../core/records';
import { endingsAfter, interruptedRoots, latestRootRun, PAGE, pageOfRuns, type RunFilter } from '../store/listing';
import { continuationsOf, reusedUnder } from '../store/pasts';
import { stoppedAtLimit } from '../store/reopening';
import { artifactsOf, readRun, readValues, type StoredRun } from '../store/runs';
import { untakenSignals } from '../store/signals';
import { pageOfSteps, readStep, type StepFilter, stepCount, stepsAtNodes } from '../store/steps';
import { allWaits, waitsUnder } from '../store/waits';
import { capWarnings } from './caps';
import { filesOf } from './files';
import { planOf, reportOf, unmetGoalsOf, warningsOf } from './notes';

const NEEDS_A_PERSON: readonly Wait['kind'][] = ['question', 'consent', 'sign_in', 'uncertain'];

export function toSummary(db: Database, run: StoredRun): RunSummary {
  const { id, program, format, digest, revision, subject, status, createdAt, finishedAt, usage, trigger } = run;
  return {
    ...{ id, program, format, digest, revision, subject, status, trigger },
    cancelling: run.cancelling && finishedAt === undefined ? true : undefined,
    ...(run.trial && { trial: true }),
    ...{ parentId: parentIdOf(run), createdAt, finishedAt, stepCount: stepCount(db, id), usage },
  };
}

export const listRuns = (db: Database, filter: RunFilter): RunSummary[] =>
  pageOfRuns(db, filter).map((run) => toSummary(db, run));

/** `reopenings` tells one ending of a run from its others. */
export type RunEnding = { cursor: number; run: RunSummary; reopenings: number };

export const finishedAfter = (db: Database, after: number, limit?: number): RunEnding[] =>
  endingsAfter(db, after, limit).map(({ cursor, run }) => ({
    cursor,
    run: toSummary(db, run),
    reopenings: run.reopenings,
  }));

export function showRun(db: Database, id: string): Run {
  const run = readRun(db, id);
  const { terms, graph, ...values } = readValues(db, id);
  const waits = waitsUnder(db, run).filter(({ number }) => number > 0);
  const unmetGoals = unmetGoalsOf(db, run);
  const { files, warnings: ofFiles } = filesOf(db, run, values.output);
  const warnings = [...warningsOf(db, run), ...capWarnings(db, run, terms), ...ofFiles];
  const signals = untakenSignals(db, run);
  const continuedBy = continuationsOf(db, id);
  return {
    ...toSummary(db, run),
    ...values,
    workdir: terms.workdir,
    waits: waits.map(({ wait }) => wait),
    hasGraph: graph !== undefined,
    artifacts: artifactsOf(db, id),
    files,
    plan: planOf(db, run),
    report: reportOf(db, run),
    ...(unmetGoals.length > 0 && { unmetGoals }),
    ...(warnings.length > 0 && { warnings }),
    ...(signals.length > 0 && { untakenSignals: signals }),
    stoppedAtLimit: stoppedAtLimit(db, run),
    ...(terms.past && { continues: run.continues, reused: reusedUnder(db, run) }),
    ...(continuedBy.length > 0 && { continuedBy }),
  };
}

/** A child's step shows what the child is waiting for. */
function shownStatus(db: Database, step: Pick<Step, 'status' | 'childRunId'>): StepStatus {
  if (step.status !== 'running' || step.childRunId === undefined) return step.status;
  const { status } = readRun(db, step.childRunId);
  return status === 'waiting' || status === 'uncertain' ? status : step.status;
}

/** A node has the status of its latest step, unless an earlier one is still open. */
export function showGraph(db: Database, id: string): RunGraph {
  const { graph = { nodes: [], edges: [] } } = readValues(db, id);
  const nodes = graph.nodes.map((node) => node.id);
  const latest = [...new Map(stepsAtNodes(db, id, nodes).map((step) => [step.node ?? '', step]))];
  const reused = latest.flatMap(([node, step]) => (step.reused ? [node] : []));
  return {
    graph,
    nodes: Object.fromEntries(latest.map(([node, step]) => [node, shownStatus(db, step)])),
    ...(reused.length > 0 && { reused }),
  };
}

export function toStep(db: Database, step: Step & Pick<StepDetail, 'error'>): Step {
  const { number, key, attempt, kind, label, subject, tool, node, startedAt, finishedAt, childRunId, usage } = step;
  const status = shownStatus(db, step);
  const shown = { number, key, attempt, kind, label, subject, tool, node, status, startedAt, finishedAt };
  const putOff = status === 'cancelled' && isPutOff(step.error);
  return { ...shown, childRunId, usage, ...(putOff && { putOff }), ...(step.reused && { reused: step.reused }) };
}

export function listSteps(db: Database, id: string, { limit = PAGE, ...filter }: Partial<StepFilter>): Step[] {
  return pageOfSteps(db, readRun(db, id).id, { ...filter, limit }).map((step) => toStep(db, step));
}

export function showStep(db: Database, id: string, number: number): StepDetail {
  const step = readStep(db, readRun(db, id).id, number);
  const { inputDigest, idempotencyKey, output, error, wait, artifacts = [] } = step;
  return {
    ...toStep(db, step),
    input: readJson(db, step.input),
    inputDigest,
    idempotencyKey,
    binding: { handler: step.tool ?? step.kind, ...step.binding },
    output: output === undefined ? undefined : readJson(db, output),
    error,
    ...(wait?.kind === 'uncertain' && { doubt: { reason: wait.reason, trace: wait.trace } }),
    artifacts,
  };
}

export function inbox(db: Database): Wait[] {
  return allWaits(db)
    .map(({ wait }) => wait)
    .filter(({ kind }) => NEEDS_A_PERSON.includes(kind));
}

export function interruptions(db: Database): Interruption[] {
  return interruptedRoots(db).map(({ id, program, trigger, createdAt }) => {
    const { terms, error } = readValues(db, id);
    return { runId: id, program, workdir: terms.workdir, trigger, createdAt, error };
  });
}

export function lastInput(db: Database, program: string): { input: Json; workdir: string } | null {
  const run = latestRootRun(db, program);
  if (!run) return null;
  const { input, terms } = readValues(db, run.id);
  return { input, workdir: terms.workdir };
}
