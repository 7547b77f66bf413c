// Makes a conversation fit: first by trimming tool results, and then by summarizing its older part.
import type { Place } from '../run-context';
import { listCallsMade } from './calls-made';
import { type Journaled, type ModelMessage, type ModelOptions, type UserMessage, within } from './request';
import { sizeOfMessages, sizeOfResult, sum } from './room';
import { type Summary, summarize, summaryMessage } from './summary';
import { resultsIn, trimLargest, trimOldest } from './trim';

// Shares of the space that the task, the instructions and the tools leave free.
/** Past this a conversation is shortened. The rest is for the reply. */
export const FULL = 0.8;
/** It is shortened to far less, since each change to it costs the provider's cache. */
const SHORTENED = 0.5;
/** What earlier rounds keep, even when the latest one takes all of `SHORTENED`. */
const EARLIER = 0.25;
const SUMMARY = 0.15;
const CALLS_MADE = 0.08;

/** However full the context, a round and a summary need this much space to be of use. */
export const LEAST_SPACE = 2_400;
const LONGEST_SUMMARY = 12_000;
/** How much of the earlier rounds' share stays as it is, beside a summary of the rest. */
const UNSUMMARIZED = 0.3;
/** In contexts. Results beyond this are trimmed first, lest one summary take hundreds of requests. */
const MOST_SUMMARIZED = 6;

export interface Shortening {
  settings: ModelOptions;
  messages: ModelMessage[];
  /** The conversation from its start, with nothing cut. */
  history: ModelMessage[];
  /** The one of `messages` that is never cut. */
  task: UserMessage;
  capacity: number;
  /** What is free for the other messages. */
  space: number;
}

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

const sizeBeside = (task: UserMessage, messages: ModelMessage[]): number =>
  sizeOfMessages(messages.filter((message) => message !== task));

export async function shorten(context: Journaled, place: Place, options: Shortening): Promise<ModelMessage[]> {
  const { messages, history, task } = options;
  const { trimmed, firstKept } = planCuts(options);
  const kept = trimmed.slice(firstKept);
  await noteTrimming(context, place, messages.slice(firstKept), kept);
  // As they were before this trimming, so that the summary can keep what that would lose.
  const older = messages.slice(0, firstKept).filter((message) => message !== task);
  if (older.length === 0) return trimmed;
  const gone = history.filter((message) => message.role === 'tool' || !kept.includes(message));
  const summary = await summaryOf(context, place, { ...options, messages: older, history: gone });
  return kept.includes(task) ? [summary, ...kept] : [task, summary, ...kept];
}

/** What comes before `firstKept` is to be summarized, which is nothing when trimming is enough. */
function planCuts({ messages, task, space }: Shortening): { trimmed: ModelMessage[]; firstKept: number } {
  const split = messages.at(-1)?.role === 'tool' ? -2 : -1;
  const latest = trimLargest(messages.slice(split), space * SHORTENED);
  const forLatest = Math.min(sizeBeside(task, latest), space * SHORTENED);
  const forEarlier = Math.max(space * EARLIER, space * SHORTENED - forLatest);
  const earlier = messages.slice(0, split);
  const trimmed = [...trimOldest(earlier, sizeBeside(task, earlier) - forEarlier), ...latest];
  if (sizeBeside(task, trimmed) <= forLatest + forEarlier) return { trimmed, firstKept: 0 };

  let [firstKept, left] = [trimmed.length, forLatest + forEarlier * UNSUMMARIZED];
  for (const [index, message] of [...trimmed.entries()].reverse()) {
    left -= sizeBeside(task, [message]);
    if (left < 0) break;
    // A result never stays without its call.
    if (message.role !== 'tool') firstKept = index;
  }
  return { trimmed, firstKept };
}

async function summaryOf(context: Journaled, place: Place, options: Shortening): Promise<Summary> {
  const { settings, messages, history, task, capacity, space } = options;
  const notes = await summarize(context, within(place, 'summary'), {
    ...{ settings, capacity, task: task.content },
    messages: trimLargest(messages, capacity * MOST_SUMMARIZED),
    size: Math.min(space * SUMMARY, LONGEST_SUMMARY),
  });
  const calls = listCallsMade(history, Math.min(space * CALLS_MADE, LONGEST_SUMMARY));
  await context.note(
    within(place, 'summarized', `Replace ${count(messages.length, 'message')} with the summary`),
    `The conversation had grown too long for the model. It goes on from the task, which is kept whole, and this summary:\n\n${notes}\n\n${calls}`.trim(),
  );
  return summaryMessage(notes, calls);
}

async function noteTrimming(
  context: Journaled,
  place: Place,
  before: ModelMessage[],
  after: ModelMessage[],
): Promise<void> {
  const [were, are] = [resultsIn(before), resultsIn(after)];
  const changed = were.filter((result, index) => result !== are[index]);
  if (changed.length === 0) return;
  const kilobytes = (results: typeof were): string => `${Math.ceil(sum(results.map(sizeOfResult)) / 1000)} KB`;
  const tools = [...new Set(changed.map(({ name }) => name))].join(', ');
  await context.note(
    within(place, 'trimmed', `Trim ${count(changed.length, 'tool result')}`),
    `The conversation had grown too long for the model, so tool results were cut (${tools}). It now sees ${kilobytes(are)} of results in place of ${kilobytes(were)}, and was told what is missing. The steps that gave them keep them whole.`,
  );
}
