// Going on with a run that failed at the spending limit. Its journal is wound back to the request that was refused,
// and whatever ended after that keeps its result, so nothing that happened is done again.
import type { Run } from '#shared/contract/runs';
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import { changeRun, readRun, type StoredRun, setError } from './runs';
import { type Attempt, hasStepFailedWith, latestAttempts, STEP_ROWS, updateStep } from './steps';

const AT_THE_LIMIT = 'spending_limit';

/** What it takes for one run to go on. */
interface Rewind {
  run: StoredRun;
  /** The first refusal that will be tried again. A child that was only cancelled has none. */
  refusal?: Attempt;
  /** The calls that ended in its turn or later. */
  later: Attempt[];
  children: Rewind[];
  isSafe: boolean;
}

const isRefused = ({ status, error }: Attempt): boolean => status === 'failed' && error?.code === AT_THE_LIMIT;

const leavesAMark = ({ unsafe, kind }: Attempt): boolean => unsafe || ['ask', 'signal', 'child'].includes(kind);

/** Outside a graph a call's key is its number, so once the refusal is undone, later keys stand for other calls. */
const followsFrom = (refusal: Attempt | undefined, { node, number }: Attempt): boolean =>
  node === undefined && number > (refusal?.number ?? Infinity);

/** Gives nothing for a run that was neither refused nor cancelled. */
function planRewind(db: Database, run: StoredRun): Rewind | undefined {
  const steps = latestAttempts(db, run.id);
  const stopped = new Map<Attempt, Rewind | undefined>();
  for (const step of steps) {
    const child = step.childRunId && step.status !== 'completed' ? readRun(db, step.childRunId) : undefined;
    // One that its parent withdrew goes on. One that a person or a time-out cancelled stays so.
    if (child && (step.status === 'cancelled' || !child.cancelling)) stopped.set(step, planRewind(db, child));
  }
  const refusals = steps
    .filter((step) => isRefused(step) || (step.status === 'failed' && stopped.get(step)?.refusal))
    .sort((a, b) => (a.turn ?? Infinity) - (b.turn ?? Infinity));
  // A program that got over one refusal, and acted, goes on from a later one.
  const lastMark = steps.findLast(leavesAMark);
  const refusal = refusals.find((each) => !lastMark || !followsFrom(each, lastMark)) ?? refusals.at(-1);
  if (!refusal && !run.cancelling) return undefined;

  const turn = Math.min(refusal?.turn ?? Infinity, run.cancelTurn ?? Infinity);
  const later = steps.filter((step) => (step.turn ?? Infinity) >= turn);
  const children = later.flatMap((step) => stopped.get(step) ?? []);
  const standsInTheWay = (step: Attempt): boolean =>
    (leavesAMark(step) && (step.compensating || followsFrom(refusal, step))) ||
    (step.unsafe && step.status === 'cancelled');
  return {
    run,
    refusal,
    later,
    children,
    isSafe: !later.some(standsInTheWay) && children.every(({ isSafe }) => isSafe),
  };
}

function planFor(db: Database, run: StoredRun): Rewind | undefined {
  const mayApply = run.status === 'failed' && !run.cancelling && run.ancestors.length === 0;
  return mayApply && hasStepFailedWith(db, run.id, AT_THE_LIMIT) ? planRewind(db, run) : undefined;
}

export function stoppedAtLimit(db: Database, run: StoredRun): Run['stoppedAtLimit'] {
  const plan = planFor(db, run);
  return plan?.refusal && { step: plan.refusal.number, resumable: plan.isSafe };
}

/** Queues the run, if it can go on, and returns its id with those of the children that go on too. Call within a transaction. */
export function reopen(db: Database, id: string): string[] {
  const plan = planFor(db, readRun(db, id));
  return plan?.isSafe ? rewind(db, plan) : [];
}

function rewind(db: Database, plan: Rewind): string[] {
  const { id, reopenings } = plan.run;
  for (const step of plan.later) {
    updateStep(db, id, step.number, STEP_ROWS.encode({ turn: undefined, ...rewound(plan, step) }));
  }
  const unended = { status: 'queued', finishedAt: undefined, cancelling: false, cancelTurn: undefined } as const;
  changeRun(db, id, { ...unended, reopenings: reopenings + 1 });
  setError(db, id, undefined);
  db.run('DELETE FROM run_endings WHERE run_id = ?', id);
  return [id, ...plan.children.flatMap((child) => rewind(db, child))];
}

/** A call whose latest attempt is cancelled is tried again. Any other that has ended gives its result in a new turn. */
function rewound({ refusal, children }: Rewind, step: Attempt): Partial<StepRecord> {
  if (children.some(({ run }) => run.id === step.childRunId)) {
    return { status: 'running', finishedAt: undefined, error: undefined };
  }
  const isVoid = step.compensating || followsFrom(refusal, step);
  return {
    ...(isRefused(step) && { status: 'cancelled' }),
    ...(isVoid && { key: `${step.key} (set aside at step ${step.number})` }),
  };
}
