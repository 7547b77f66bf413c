// Going on with a run that failed at the spending limit. Its journal is wound back to the requests that were refused,
// and whatever ended after that keeps its result, so nothing that happened is done again.
import type { Run } from '#shared/contract/runs';
import type { Graph } from '#shared/formats/format';
import { reachableFrom } from '#shared/graph-walks';
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import { isSuperseded } from './families';
import { changeRun, childrenOf, readRun, readValues, type StoredRun, setError } from './runs';
import { type Attempt, allAttempts, hasStepFailedWith, STEP_ROWS, updateStep } from './steps';

const AT_THE_LIMIT = 'spending_limit';

/** Added to a call's key, so that the driver no longer finds it. */
export const SET_ASIDE = ' (set aside at step ';

type Change = [step: number, fields: Partial<StepRecord>];

/** What it takes for one run to go on. */
interface Rewind {
  run: StoredRun;
  /** The first refusal that will be tried again, or else the last. A child that was only cancelled has none. */
  refusal?: Attempt;
  changes: Change[];
  children: Rewind[];
  isSafe: boolean;
}

/** A program's own step only passes on the refusal of a call that it made. */
const isRefused = ({ kind, status, error }: Attempt): boolean =>
  kind !== 'step' && status === 'failed' && error?.code === AT_THE_LIMIT;

const leavesAMark = ({ unsafe, kind }: Attempt): boolean => unsafe || ['ask', 'signal', 'child'].includes(kind);

const turnOf = (step?: Attempt): number => step?.turn ?? Infinity;

/**
 * Whether a call may be the program's answer to a refusal: a later one at the same node, downstream, or at none. One that
 * was made before the program knew of the refusal is not, however late it began.
 */
function sequelsOf(refusal: Attempt, edges: Graph['edges']): (step: Attempt) => boolean {
  const next = (node: string): string[] => edges.filter(({ from }) => from === node).map(({ to }) => to);
  const downstream = reachableFrom(refusal.node ?? '', next);
  return ({ number, node, madeAfterTurn = Infinity }) =>
    number > refusal.number && madeAfterTurn >= turnOf(refusal) && (node === undefined || downstream.has(node));
}

/** Without a graph a call's key is its number, so the calls that a cancel brought about are in the way of others. */
const isLeftByCancel = ({ status, node, number, childRunId }: Attempt): boolean =>
  status === 'cancelled' && node === undefined && number > 0 && !childRunId;

/** The children that could go on, by the step that called each. */
function stoppedChildren(db: Database, run: StoredRun, steps: Attempt[]): Map<Attempt, Rewind | undefined> {
  // A step that was taken over from another run names a child of that one.
  const children = new Map(childrenOf(db, run).map((child) => [child.id, child]));
  const stopped = new Map<Attempt, Rewind | undefined>();
  for (const step of steps) {
    const child = step.status === 'completed' ? undefined : children.get(step.childRunId ?? '');
    // One that its parent withdrew goes on. One that a person or a time-out cancelled stays so.
    if (child && (step.status === 'cancelled' || !child.cancelling)) stopped.set(step, planRewind(db, child));
  }
  return stopped;
}

/** Gives nothing for a run that was neither refused nor cancelled. */
function planRewind(db: Database, run: StoredRun): Rewind | undefined {
  const attempts = allAttempts(db, run.id).filter(({ key }) => !key.includes(SET_ASIDE));
  const steps = [...new Map(attempts.map((step) => [step.key, step])).values()];
  const stopped = stoppedChildren(db, run, steps);
  const refusals = steps
    .filter((step) => isRefused(step) || (step.status === 'failed' && stopped.get(step)?.refusal))
    .sort((a, b) => turnOf(a) - turnOf(b));
  if (refusals.length === 0 && !run.cancelling) return undefined;

  // A refusal that the program has acted on stands, or both ways on from it would be taken.
  const { edges = [] } = readValues(db, run.id).graph ?? {};
  const marks = steps.filter(leavesAMark);
  const sequels = refusals.map((step) => [step, sequelsOf(step, edges)] as const);
  const undone = new Map(sequels.filter(([, isSequel]) => !marks.some(isSequel)));
  const [first] = undone.keys();
  const turn = Math.min(turnOf(first), run.cancelTurn ?? Infinity);
  const later = steps.filter((step) => turnOf(step) >= turn);

  const goesOn = (step: Attempt): Rewind | undefined =>
    undone.has(step) || step.status === 'cancelled' ? stopped.get(step) : undefined;
  const tests = [...undone.values()];
  const isVoid = (step: Attempt): boolean =>
    step.compensating || isLeftByCancel(step) || tests.some((isSequel) => isSequel(step));
  const standsInTheWay = (step: Attempt): boolean =>
    (step.compensating && leavesAMark(step)) || (step.unsafe && step.status === 'cancelled');

  /** A call whose latest attempt is cancelled is tried again. Any other that has ended gives its result in a new turn. */
  function rewound(step: Attempt): Partial<StepRecord> {
    if (goesOn(step)) return { status: 'running', finishedAt: undefined, error: undefined };
    return undone.has(step) ? { status: 'cancelled' } : {};
  }

  const newKeys = new Map(later.filter(isVoid).map(({ key, number }) => [key, `${key}${SET_ASIDE}${number})`]));
  const children = later.flatMap((step) => goesOn(step) ?? []);
  return {
    run,
    refusal: first ?? refusals.at(-1),
    changes: [
      ...later.map((step): Change => [step.number, { turn: undefined, ...rewound(step) }]),
      ...attempts.flatMap(({ key, number }): Change[] =>
        newKeys.has(key) ? [[number, { key: newKeys.get(key) }]] : [],
      ),
    ],
    children,
    isSafe:
      (first !== undefined || run.cancelling) && !later.some(standsInTheWay) && children.every(({ isSafe }) => isSafe),
  };
}

function planFor(db: Database, run: StoredRun): Rewind | undefined {
  const mayApply = run.status === 'failed' && !run.cancelling && run.ancestors.length === 0;
  // What it has left to do may since have been done by a run that continued it.
  const isOpen = mayApply && hasStepFailedWith(db, run.id, AT_THE_LIMIT) && !isSuperseded(db, run.id);
  return isOpen ? planRewind(db, run) : undefined;
}

export function stoppedAtLimit(db: Database, run: StoredRun): Run['stoppedAtLimit'] {
  const plan = planFor(db, run);
  return plan?.refusal && { step: plan.refusal.number, resumable: plan.isSafe };
}

/** Queues the run if it can go on, and says whether it did. Call within a transaction. */
export function reopen(db: Database, id: string): boolean {
  const plan = planFor(db, readRun(db, id));
  if (!plan?.isSafe) return false;
  rewind(db, plan, { status: 'queued' });
  return true;
}

function rewind(db: Database, { run, changes, children }: Rewind, state: Partial<StoredRun>): void {
  const { id, reopenings } = run;
  for (const [number, change] of changes) updateStep(db, id, number, STEP_ROWS.encode(change));
  const unended = { finishedAt: undefined, cancelling: false, cancelTurn: undefined };
  changeRun(db, id, { ...unended, ...state, reopenings: reopenings + 1 });
  setError(db, id, undefined);
  db.run('DELETE FROM run_endings WHERE run_id = ?', id);
  // A child starts only once its parent calls it again, and its time-out counts from now.
  for (const child of children) rewind(db, child, { status: 'interrupted', startedAt: Date.now() });
}
