import { condition, makeContinueAsNewFunc, workflowInfo } from '@temporalio/workflow';
import { Failure } from '#shared/failure';
import { inMiB } from '#shared/limits';
import { sizeOf } from '../packing';
import { INLINE, needsBlobs, type WorkflowInput } from '../protocol';
import type { ActivityGate } from './activity-gate';
import { nextTurn } from './next-turn';
import type { WorkflowState } from './state';

/** Temporal ends a workflow at 51,200 events or 50 MB. This leaves room for the calls that are under way. */
const FULL = { events: 45_000, bytes: 40_000_000 };
/** A journal is written and read in one piece, within one workflow task. */
const JOURNAL_BYTES = 128 * 1024 * 1024;

/**
 * A worker that takes a run over must replay it within one workflow task. A run starts with Temporal's 10 seconds for
 * that, by which a lost worker is soon noticed. Before its replay could take so long, it moves on to the longest allowed.
 */
const QUICK_REPLAY = { events: 500, revisions: 600 };
const LONG_TASK_MS = 120_000;

const continueAsNew = (input: WorkflowInput, bytes: Uint8Array): Promise<never> =>
  makeContinueAsNewFunc({ workflowTaskTimeout: LONG_TASK_MS })(input, bytes);

function isTimeToMove({ revision }: WorkflowState): boolean {
  const { continueAsNewSuggested, historyLength, taskTimeoutMs } = workflowInfo();
  const isLong = historyLength > QUICK_REPLAY.events || revision > QUICK_REPLAY.revisions;
  return continueAsNewSuggested || (isLong && taskTimeoutMs < LONG_TASK_MS);
}

export const hasEnded = (state: WorkflowState): boolean => state.unfinished().length === 0;

/**
 * Moves the run to a fresh history when it is time. The journal goes along, and the drivers replay it as
 * they do on the local engine. Resolves when the run has ended, and rejects when it has outgrown its last history.
 */
export async function keepHistoryShort(
  state: WorkflowState,
  gate: ActivityGate,
  bytes: Uint8Array,
  hasBlobs: boolean,
): Promise<void> {
  const until = (happened: () => boolean): Promise<void> => condition(() => happened() || hasEnded(state));
  const startedAt = state.revision;
  await until(() => isTimeToMove(state) && state.revision > startedAt);

  // An activity's result would be lost with the history that asked for it.
  gate.setClosed(true);
  await until(() => gate.idle || isFull());
  await nextTurn();
  if (hasEnded(state)) return;
  const input = inputOf(state);
  const fits = hasBlobs ? sizeOf(input) <= JOURNAL_BYTES : sizeOf(input) + bytes.length <= INLINE.startBytes;
  if (fits && gate.idle) await continueAsNew(input, bytes);

  gate.setClosed(false);
  await until(isFull);
  if (hasEnded(state)) return;
  if (!hasBlobs) throw needsBlobs('The run has filled its history, and its journal', INLINE.startBytes, 'the workers');
  const limit = `the limit of ${inMiB(JOURNAL_BYTES)} for a run on Temporal`;
  throw new Failure(
    'journal_too_large',
    `The run's journal is larger than ${limit}. Split the work into several runs.`,
  );
}

/**
 * Each query of a closed workflow replays it. So a run that has ended, with a journal of many pages, moves to one last
 * history in which there is nothing to replay.
 */
export async function shedHistory(state: WorkflowState): Promise<void> {
  const input = { ...inputOf(state), snapshot: [], past: state.unmirrored.past && [] };
  const size = sizeOf(input);
  if (size > INLINE.startBytes && size <= JOURNAL_BYTES) await continueAsNew(input, new Uint8Array());
}

const inputOf = (state: WorkflowState): WorkflowInput => ({ ...state.unmirrored, entries: [...state.entries()] });

function isFull(): boolean {
  const { historyLength, historySize } = workflowInfo();
  return historyLength > FULL.events || historySize > FULL.bytes;
}
