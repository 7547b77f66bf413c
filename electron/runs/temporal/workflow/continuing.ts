import { condition, makeContinueAsNewFunc, workflowInfo } from '@temporalio/workflow';
import { Failure } from '#shared/failure';
import { inMiB } from '#shared/limits';
import { sizeOf } from '../packing';
import { INLINE, needsBlobs, type Ticket } from '../protocol';
import type { Book } from './book';
import { nextTurn } from './globals';
import type { Traffic } from './traffic';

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

const continueAsNew = (ticket: Ticket, bytes: Uint8Array): Promise<never> =>
  makeContinueAsNewFunc({ workflowTaskTimeout: LONG_TASK_MS })(ticket, bytes);

function isTimeToMove({ revision }: Book): boolean {
  const { continueAsNewSuggested, historyLength, taskTimeoutMs } = workflowInfo();
  const isLong = historyLength > QUICK_REPLAY.events || revision > QUICK_REPLAY.revisions;
  return continueAsNewSuggested || (isLong && taskTimeoutMs < LONG_TASK_MS);
}

export const hasEnded = (book: Book): boolean => book.unfinished().length === 0;

/**
 * Moves the run to a fresh history when it is time. The journal goes along, and the drivers replay it as
 * they do on the local engine. Resolves when the run has ended, and rejects when it has outgrown its last history.
 */
export async function keepHistoryShort(
  book: Book,
  traffic: Traffic,
  bytes: Uint8Array,
  hasBlobs: boolean,
): Promise<void> {
  const until = (happened: () => boolean): Promise<void> => condition(() => happened() || hasEnded(book));
  const startedAt = book.revision;
  await until(() => isTimeToMove(book) && book.revision > startedAt);

  // An activity's result would be lost with the history that asked for it.
  traffic.setClosed(true);
  await until(() => traffic.idle || isFull());
  await nextTurn();
  if (hasEnded(book)) return;
  const ticket = ticketOf(book);
  const fits = hasBlobs ? sizeOf(ticket) <= JOURNAL_BYTES : sizeOf(ticket) + bytes.length <= INLINE.startBytes;
  if (fits && traffic.idle) await continueAsNew(ticket, bytes);

  traffic.setClosed(false);
  await until(isFull);
  if (hasEnded(book)) return;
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
export async function shedHistory(book: Book): Promise<void> {
  const ticket = { ...ticketOf(book), snapshot: [] };
  const size = sizeOf(ticket);
  if (size > INLINE.startBytes && size <= JOURNAL_BYTES) await continueAsNew(ticket, new Uint8Array());
}

const ticketOf = (book: Book): Ticket => ({ ...book.loose, entries: [...book.entries()] });

function isFull(): boolean {
  const { historyLength, historySize } = workflowInfo();
  return historyLength > FULL.events || historySize > FULL.bytes;
}
