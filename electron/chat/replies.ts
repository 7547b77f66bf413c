import { addUsage, NO_USAGE } from '#shared/agents/usage';
import type { Chat, Message, Recalled } from '#shared/contract/chats';
import type { Usage } from '#shared/contract/runs';
import type { RetryWait } from '#shared/contract/system';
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
  /** All the text so far, and all the reasoning. */
  onText(text: string, reasoning: string): void;
  /** The model cannot call tools, and is asked without them. */
  onWithoutTools(): void;
  onRecalled(recalled: Recalled): void;
  onWait(wait: RetryWait): void;
  /** The text so far broke off, and starts again from nothing. */
  onRetry(): void;
  /** What one request used. */
  onUsage(usage: Usage): void;
}

export type Assistant = (chat: Chat, progress: ReplyProgress) => Promise<void>;

export interface Replies {
  /** Adds a reply to the chat, which then streams in the background. */
  begin(chat: Chat): void;
  /** A stored message as it stands now: with its latest text, or marked as interrupted if its writer is gone. */
  current(message: Message): Message;
  /** Keeps the text so far, marked as stopped. */
  stop(chat: Chat): Promise<void>;
  close(): Promise<void>;
}

type Reply = MessageOf<'assistant'>;

/** `message` is that of the latest attempt. */
type Live = { message: Reply; controller: AbortController };

export function createReplies(deps: { store: ChatStore; events: Events; assistant: Assistant }): Replies {
  const { store, events, assistant } = deps;
  /** Each with the promise of its end. */
  const live = new Map<Live, Promise<void>>();
  const liveOf = ({ id }: Message): Live | undefined => [...live.keys()].find(({ message }) => message.id === id);

  function addReply(chatId: string): Reply {
    const message: Reply = { ...newMessage(), kind: 'assistant', text: '', streaming: true };
    store.append(chatId, message);
    return message;
  }

  async function stream(chat: Chat, reply: Live): Promise<void> {
    const { signal } = reply.controller;
    const checkpoints = setInterval(checkpointer(reply), CHECKPOINT_MS);
    try {
      await assistant(chat, {
        signal,
        onText(text, reasoning) {
          Object.assign(reply.message, { text, reasoning: reasoning || undefined });
          events.emit({ kind: 'text', id: reply.message.id, text, reasoning });
        },
        onWithoutTools() {
          reply.message.withoutTools = true;
        },
        onRecalled: (recalled) => Object.assign(reply.message, recalled),
        onWait: (wait) => events.emit({ kind: 'retry_wait', id: reply.message.id, ...wait }),
        onRetry() {
          if (!reply.message.text) return;
          finish(chat.id, { ...reply.message, retried: true });
          reply.message = { ...addReply(chat.id), withoutTools: reply.message.withoutTools };
        },
        onUsage(usage) {
          reply.message.usage = addUsage(reply.message.usage ?? NO_USAGE, usage);
        },
      });
    } catch (error) {
      if (signal.reason === STOPPED) reply.message.stopped = true;
      else reply.message.error = signal.aborted ? signal.reason : toShow(toFailureRecord(error));
    }
    clearInterval(checkpoints);
    live.delete(reply);
    finish(chat.id, reply.message);
  }

  function checkpointer(reply: Live): () => void {
    let saved: Pick<Reply, 'text' | 'reasoning'> = { text: '' };
    return () => {
      const { message, controller } = reply;
      try {
        const stoppedElsewhere = store.writerOf(message.id) === undefined;
        if (stoppedElsewhere) controller.abort(STOPPED);
        else if (message.text !== saved.text || message.reasoning !== saved.reasoning) store.update(message);
        saved = { ...message };
      } catch (error) {
        controller.abort(toFailureRecord(error));
      }
    };
  }

  function finish(chatId: string, message: Reply): void {
    if (message.text || message.reasoning || message.summary || message.error || message.stopped)
      store.update({ ...message, streaming: false });
    else store.removeMessage(chatId, message.id);
    events.changed('chats', chatId);
  }

  return {
    begin(chat) {
      const reply = { message: addReply(chat.id), controller: new AbortController() };
      // If even the ending cannot be stored, the reply is left without a writer, and so shows as interrupted.
      const ended = stream(chat, reply).catch(() => events.changed('chats', chat.id));
      live.set(reply, ended);
    },
    current(message) {
      if (!isStreaming(message)) return message;
      const reply = liveOf(message);
      if (reply) return { ...reply.message };
      return isAnotherLiveProcess(store.writerOf(message.id))
        ? message
        : { ...message, streaming: false, error: INTERRUPTED };
    },
    async stop(chat) {
      for (const message of chat.messages.filter(isStreaming)) {
        const reply = liveOf(message);
        reply?.controller.abort(STOPPED);
        if (reply) await live.get(reply);
        else finish(chat.id, { ...message, stopped: true });
      }
    },
    async close() {
      for (const { controller } of live.keys()) controller.abort(INTERRUPTED);
      await Promise.all(live.values());
    },
  };
}

export function refuseWhileReplying(chat: Chat): void {
  if (chat.messages.some(isStreaming)) {
    throw new Failure('reply_in_progress', 'A reply is still being written. Wait for it, or stop it.');
  }
}

/** The trace of such a failure is what the model had written, which the reply itself shows. */
function toShow({ trace, ...failure }: FailureRecord): FailureRecord {
  return ['truncated', 'no_answer'].includes(failure.code) ? failure : { ...failure, trace };
}

function isStreaming(message: Message): message is MessageOf<'assistant'> & { streaming: true } {
  return message.kind === 'assistant' && message.streaming;
}

function isAnotherLiveProcess(pid: number | undefined): boolean {
  return pid !== undefined && pid !== process.pid && isAlive(pid);
}
