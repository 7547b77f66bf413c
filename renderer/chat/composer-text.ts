import { create } from 'zustand';
import { client } from '../api/client';
import { keptWriter } from '../api/kept-writer';
import { currentRoute, navigate } from '../window/navigation';
import { opener } from './chats';
import { mentionAt } from './mention';
import { changeStoredChat, useStoredChat } from './stored-chat';

/** What was typed here and the host does not have. Once it has, its copy is shown, which another tab may change. */
const useTyped = create<Record<string, string | undefined>>(() => ({}));

/** Only text that was typed in a new chat may store one, so a chat that was deleted stays so. */
const write = keptWriter<{ draft: string; isNew: boolean }>('chat-text', async (id, { draft, isNew }) => {
  if (isNew) await storeChat(id);
  if (!(await client.chats.saveDraft({ id, draft }))) return;
  await changeStoredChat(id, (chat) => ({ ...chat, draft }));
  if (useTyped.getState()[id] === draft) useTyped.setState({ [id]: undefined });
});

async function storeChat(id: string): Promise<void> {
  if (id === opener.newChatId()) return void (await opener.ensureChat());
  await client.chats.create({ id });
  const [route, typed] = [currentRoute(), useTyped.getState()];
  const isBlank = route.page === 'chat' && !route.id && !typed[opener.newChatId()];
  // Text from before a reload comes back to the screen that it was typed on.
  if (isBlank && !(id in typed)) navigate({ page: 'chat', id });
}

/** The unsent text of the chat on screen. Each keystroke goes to the host at once, or when the host is back. */
export function useComposerText(chatId?: string): [string, (text: string) => void] {
  const id = chatId ?? opener.newChatId();
  const typed = useTyped((texts) => texts[id]);
  const stored = useStoredChat(chatId)?.draft;
  function type(draft: string): void {
    useTyped.setState({ [id]: draft });
    // Looking for a program is not worth a stored chat.
    const isLookup = draft === '' || mentionAt(draft, draft.length)?.start === 0;
    if (chatId || !isLookup || write.unsent(id)) write(id, { draft, isNew: !chatId });
  }
  return [typed ?? stored ?? '', type];
}
