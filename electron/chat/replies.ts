import type { Chat, Message } from '#shared/contract/chats';
import type { Usage } from '#shared/contract/runs';
import { Failure, type FailureRecord, toFailureRecord } from '#shared/failure';
import { isAlive } from '../base/is-alive';
import type { Events } from '../foundation/events';
import { type ChatStore, type MessageOf, newMessage } from './store';

const CHECKPOINT_MS = 500;

/** Any other reason for an abort is a `FailureRecord` to show with the reply. */
const STOPPED = Symbol('stopped');

const INTERRUPTED: FailureRecord = {
  code: 'interrupted',
  message: 'Repertoire closed before this reply was finished. Send a message to go on.',
};

export interface ReplyProgress {
  signal: AbortSignal;
  /** All the text so far. */
  onText(text: string): void;
  /** All the usage so far. */
  onUsage(usage: Usage): void;
}

export type Assistant = (chat: Chat, progress: ReplyProgress) => Promise<void>;

export interface Replies {
  /** Adds a reply to the chat, which then streams in the background. */
  begin(chat: Chat): void;
  /** A stored message as it stands now: with its latest text, or marked as interrupted if its writer is gone. */
  current(message: Message): Message;
  /** Keeps the text so far. */
  stop(chat: Chat): Promise<void>;
  close(): Promise<void>;
}

type Live = { message: MessageOf<'assistant'>; controller: AbortController };

export function createReplies(deps: { store: ChatStore; events: Events; assistant: Assistant }): Replies {
  const { store, events, assistant } = deps;
  const live = new Map<string, Live & { ended: Promise<void> }>();

  async function stream(chat: Chat, { message, controller }: Live): Promise<void> {
    const { signal } = controller;
    const checkpoints = setInterval(checkpointer({ message, controller }), CHECKPOINT_MS);
    try {
      await assistant(chat, {
        signal,
        onText(text) {
          message.text = text;
          events.emit({ kind: 'text', id: message.id, text });
        },
        onUsage(usage) {
          message.usage = usage;
        },
      });
    } catch (error) {
      if (!signal.aborted) message.error = toFailureRecord(error);
      else if (signal.reason !== STOPPED) message.error = signal.reason;
    }
    clearInterval(checkpoints);
    live.delete(message.id);
    finish(chat.id, message);
  }

  function checkpointer({ message, controller }: Live): () => void {
    let saved = message.text;
    return () => {
      try {
        const stoppedElsewhere = store.writerOf(message.id) === undefined;
        if (stoppedElsewhere) controller.abort(STOPPED);
        else if (message.text !== saved) store.update(message);
        saved = message.text;
      } catch (error) {
        controller.abort(toFailureRecord(error));
      }
    };
  }

  function finish(chatId: string, message: MessageOf<'assistant'>): void {
    if (message.text || message.error) store.update({ ...message, streaming: false });
    else store.removeMessage(chatId, message.id);
    events.changed('chats', chatId);
  }

  return {
    begin(chat) {
      const message: MessageOf<'assistant'> = { ...newMessage(), kind: 'assistant', text: '', streaming: true };
      const reply = { message, controller: new AbortController() };
      store.append(chat.id, message);
      // If even the ending cannot be stored, the reply is left without a writer, and so shows as interrupted.
      const ended = stream(chat, reply).catch(() => events.changed('chats', chat.id));
      live.set(message.id, { ...reply, ended });
    },
    current(message) {
      if (!isStreaming(message)) return message;
      const reply = live.get(message.id);
      if (reply) return { ...reply.message };
      return isAnotherLiveProcess(store.writerOf(message.id))
        ? message
        : { ...message, streaming: false, error: INTERRUPTED };
    },
    async stop(chat) {
      for (const message of chat.messages.filter(isStreaming)) {
        const reply = live.get(message.id);
        reply?.controller.abort(STOPPED);
        if (reply) await reply.ended;
        else finish(chat.id, message);
      }
    },
    async close() {
      const replies = [...live.values()];
      for (const { controller } of replies) controller.abort(INTERRUPTED);
      await Promise.all(replies.map(({ ended }) => ended));
    },
  };
}

export function refuseWhileReplying(chat: Chat): void {
  if (chat.messages.some(isStreaming)) {
    throw new Failure('reply_in_progress', 'A reply is still being written. Wait for it, or stop it.');
  }
}

function isStreaming(message: Message): message is MessageOf<'assistant'> & { streaming: true } {
  return message.kind === 'assistant' && message.streaming;
}

function isAnotherLiveProcess(pid: number | undefined): boolean {
  return pid !== undefined && pid !== process.pid && isAlive(pid);
}
