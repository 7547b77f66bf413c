import { useStore } from 'zustand';
import type { FormDraft, FormEdit, Message } from '#shared/contract/chats';
import { applyEdit } from '#shared/form-edits';
import { client } from '../api/client';
import { keptWriter } from '../api/kept-writer';
import { changeStoredChat, useStoredChat } from './stored-chat';

type Change = { id: string; messageId: string; edit: FormEdit };

/** A later change to the same part of a form takes the place of an earlier one. */
const keyOf = ({ messageId, edit }: Change): string =>
  `${messageId}/${'field' in edit ? `values/${edit.field}` : Object.keys(edit)[0]}`;

const write = keptWriter<Change>('chat-form', async (_key, change) => {
  if (!(await client.chats.editForm(change))) return false;
  const edited = (message: Message): Message =>
    message.id === change.messageId && message.kind === 'form' && !message.runId
      ? applyEdit(message, change.edit)
      : message;
  await changeStoredChat(change.id, (chat) => ({ ...chat, messages: chat.messages.map(edited) }));
  return true;
});

/** What a form holds. Each edit goes to the host at once, or when the host is back. */
export function useFormDraft(id: string, messageId: string): [FormDraft, (edits: FormEdit[]) => void] {
  const stored = useStoredChat(id)?.messages.find((message) => message.id === messageId);
  const draft = [...useStore(write.typed).values()]
    .filter((change) => change.messageId === messageId)
    .map(({ edit }) => edit)
    .reduce<FormDraft>(applyEdit, stored?.kind === 'form' ? stored : {});
  function edit(edits: FormEdit[]): void {
    for (const change of edits.map((each) => ({ id, messageId, edit: each }))) write(keyOf(change), change);
  }
  return [draft, edit];
}
