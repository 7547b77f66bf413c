import type { Chat, chats } from '#shared/contract/chats';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Catalog } from '../catalog';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Runs } from '../runs';
import type { Tools } from '../tools';
import { createAssistant } from './assistant';
import { createForms } from './forms';
import { createReplies, refuseWhileReplying } from './replies';
import { createChatStore, newMessage } from './store';

const MESSAGE_CHARACTERS = 1_000_000;

export interface Chats extends Service<typeof chats> {
  close(): Promise<void>;
}

export function createChats(deps: Foundation & { catalog: Catalog; runs: Runs; models: Models; tools: Tools }): Chats {
  const store = createChatStore(deps);
  const { proposeForm, ...forms } = createForms({ ...deps, store });
  const replies = createReplies({ ...deps, store, assistant: createAssistant({ ...deps, proposeForm }) });

  function show(id: string): Chat {
    const chat = store.show(id);
    return { ...chat, messages: chat.messages.map(replies.current) };
  }

  return {
    ...forms,
    list: async ({ search }) => store.list(search),
    create: async (given) => show(store.create(given?.id)),
    show: async ({ id }) => show(id),
    async rename({ id, title }) {
      deps.tools.refuseSecrets(title);
      store.rename(id, title);
    },
    // A reply that is still streaming finds its message gone, and ends.
    remove: async ({ id }) => store.remove(id),
    // A draft with a key in it stays in the window.
    async saveDraft({ id, draft }) {
      if (deps.tools.holdsSecret(draft)) return false;
      store.saveDraft(id, draft);
      return true;
    },
    async send({ id, text }) {
      if (!text.trim()) throw new Failure('empty_message', 'Type a message first.');
      if (text.length > MESSAGE_CHARACTERS) {
        throw new Failure('too_large', 'A message can hold 1,000,000 characters. Give a program the file instead.');
      }
      deps.tools.refuseSecrets(text);
      deps.db.transaction(() => {
        const chat = show(id);
        refuseWhileReplying(chat);
        store.append(id, { ...newMessage(), kind: 'user', text });
        // Any other draft is the start of the next message.
        if (chat.draft.trim() === text.trim()) store.saveDraft(id, '');
        replies.begin(show(id));
      });
    },
    async retry({ id }) {
      deps.db.transaction(() => {
        const chat = show(id);
        refuseWhileReplying(chat);
        const last = chat.messages.at(-1);
        if (last?.kind !== 'assistant') throw new Failure('no_reply', 'The chat has moved on. Send a message instead.');
        store.update({ ...last, retried: true });
        replies.begin(show(id));
      });
    },
    stop: async ({ id }) => replies.stop(show(id)),
    close: replies.close,
  };
}
