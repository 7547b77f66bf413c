import type { ModelMessage, UserMessage } from '#shared/agents/request';
import type { Room } from '#shared/agents/room';
import type { Chat } from '#shared/contract/chats';
import type { Runs } from '../runs';
import { transcript } from './transcript';

/** What the assistant is told of a chat, to answer its last message. */
export interface Recollection {
  messages: ModelMessage[];
  task: UserMessage;
  room: Room;
  /** Takes the messages as the model saw them in the end, and keeps their summary if they have a new one. */
  keep(seen: ModelMessage[]): void;
}

/** The summary stands for all that came before the message `firstId`. */
type Summary = { message: UserMessage; firstId: string };

/**
 * Keeps what a small model made of the latest chat, so that it is not refused and asked for a summary again with every
 * message. Nothing is stored: all of it can be made anew from the chat.
 */
export function createMemory(runs: Runs): (chat: Chat, model: string | undefined) => Promise<Recollection> {
  let memory: { chatId?: string; model?: string; room: Room; summary?: Summary } = { room: {} };

  return async (chat, model) => {
    if (memory.chatId !== chat.id || memory.model !== model) memory = { chatId: chat.id, model, room: {} };
    const current = memory;
    const start = chat.messages.findIndex(({ id }) => id === current.summary?.firstId);
    const turns = await transcript(chat.messages.slice(Math.max(start, 0)), runs);
    const told = turns.map(({ message }) => message);
    const all = start >= 0 && current.summary ? [current.summary.message, ...told] : told;
    // Providers insist that the user speaks first.
    const messages = all[0]?.role === 'assistant' ? all.slice(1) : all;
    return {
      messages,
      task: messages.at(-1) as UserMessage,
      room: current.room,
      keep(seen) {
        const message = seen.find((each): each is UserMessage => each.role === 'user' && !messages.includes(each));
        const first = turns.find((turn) => seen.includes(turn.message));
        if (message && first) current.summary = { message, firstId: first.firstId };
      },
    };
  };
}
