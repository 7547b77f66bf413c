import { useState } from 'react';
import { useStore } from 'zustand';
import { client } from '../api/client';
import { keptWriter } from '../api/kept-writer';
import { currentRoute, navigate, replaceRoute } from '../window/navigation';
import { opener } from './chats';
import { mentionAt } from './mention';
import { changeStoredChat, useStoredChat } from './stored-chat';

type Text = { draft: string; isNew: boolean };

/** Only text that was typed in a new chat may store one, so a chat that was deleted stays so. */
async function saveText(id: string, { draft, isNew }: Text): Promise<boolean> {
  if (isNew) await storeChat(id);
  if (!(await client.chats.saveDraft({ id, draft }))) return false;
  await changeStoredChat(id, (chat) => ({ ...chat, draft }));
  return true;
}

/** Another tab has stored the new chat that is on screen here. */
function followChat(id: string): void {
  if (id === opener.newChatId()) replaceRoute({ page: 'chat', id });
}

const write = keptWriter('chat-text', saveText, followChat);
const fromBeforeReload = new Set(write.typed.getState().keys());

async function storeChat(id: string): Promise<void> {
  if (id === opener.newChatId()) return void (await opener.ensureChat());
  await client.chats.create({ id });
  const route = currentRoute();
  const isBlank = route.page === 'chat' && !route.id && !write.typed.getState().has(opener.newChatId());
  if (fromBeforeReload.delete(id) && isBlank) navigate({ page: 'chat', id });
}

/** The unsent text of the chat on screen. Each keystroke goes to the host at once, or when the host is back. */
export function useComposerText(chatId?: string): [string, (text: string) => void] {
  const id = chatId ?? opener.newChatId();
  const typed = useStore(write.typed, (texts) => texts.get(id)?.draft);
  const stored = useStoredChat(chatId)?.draft;
  // Looking for a program is not worth a stored chat.
  const [lookup, setLookup] = useState('');
  function type(draft: string): void {
    const isLookup = !chatId && typed === undefined && (draft === '' || mentionAt(draft, draft.length)?.start === 0);
    setLookup(isLookup ? draft : '');
    if (!isLookup) write(id, { draft, isNew: !chatId });
  }
  return [lookup || (typed ?? stored ?? ''), type];
}
