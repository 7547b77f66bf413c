import type { ModelMessage, UserMessage } from '#shared/agents/request';
import { isSummary, summaryMessage } from '#shared/agents/summary';
import type { Chat, Recalled } from '#shared/contract/chats';
import type { Runs } from '../runs';
import { transcript } from './transcript';

/** What the assistant is told of a chat, to answer its last message. */
export interface Recollection {
  messages: ModelMessage[];
  task: UserMessage;
  /** What to keep with the reply, given the messages as the model saw them in the end. */
  recalled(seen: ModelMessage[]): Recalled;
}

/** Goes on from the latest summary that this model made. Another model may have room for more, so it starts afresh. */
export async function recall(chat: Chat, runs: Runs, model: string | undefined): Promise<Recollection> {
  const stored = chat.messages
    .flatMap((message) => (message.kind === 'assistant' && message.summary) || [])
    .findLast((summary) => summary.model === model);
  const start = chat.messages.findIndex(({ id }) => id === stored?.firstId);
  const { turns, isCut } = await transcript(chat.messages.slice(Math.max(start, 0)), runs);
  const earlier = stored && start >= 0 ? [summaryMessage(stored.text)] : [];
  const all = [...earlier, ...turns.map(({ message }) => message)];
  // Providers insist that the user speaks first.
  const messages = all[0]?.role === 'assistant' ? all.slice(1) : all;
  return {
    messages,
    task: messages.at(-1) as UserMessage,
    recalled(seen) {
      const summary = seen.find(isSummary);
      const first = turns.find((turn) => seen.includes(turn.message));
      const isNew = summary && first && !earlier.includes(summary);
      return {
        ...((isCut || summary) && { withoutStart: true }),
        ...(isNew && { summary: { text: summary.notes, firstId: first.firstId, model } }),
      };
    },
  };
}
