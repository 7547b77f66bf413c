import { create } from 'zustand';
import type { FormDraft, FormEdit, Message } from '#shared/contract/chats';
import { applyEdit } from '#shared/form-edits';
import { client } from '../api/client';
import { keptWriter } from '../api/kept-writer';
import { changeStoredChat, useStoredChat } from './stored-chat';

type Change = { id: string; messageId: string; edit: FormEdit };

/** A later change to the same part of a form takes the place of an earlier one. */
const keyOf = ({ messageId, edit }: Change): string =>
  `${messageId}/${'field' in edit ? `values/${edit.field}` : Object.keys(edit)[0]}`;

/** The changes that the host does not have, in order. All else is shown as the host has it, from whichever tab. */
const useUnsaved = create<{ changes: Change[] }>(() => ({ changes: [] }));

const write = keptWriter<Change>('chat-form', async (_key, change) => {
  if (!(await client.chats.editForm(change))) return;
  const edited = (message: Message): Message =>
    message.id === change.messageId && message.kind === 'form' && !message.runId
      ? applyEdit(message, change.edit)
      : message;
  await changeStoredChat(change.id, (chat) => ({ ...chat, messages: chat.messages.map(edited) }));
  useUnsaved.setState(({ changes }) => ({ changes: changes.filter((other) => other !== change) }));
});

function save(change: Change): void {
  const key = keyOf(change);
  useUnsaved.setState(({ changes }) => ({ changes: [...changes.filter((other) => keyOf(other) !== key), change] }));
  write(key, change);
}

/** What a form holds. Each edit goes to the host at once, or when the host is back. */
export function useFormDraft(id: string, messageId: string): [FormDraft, (edits: FormEdit[]) => void] {
  const stored = useStoredChat(id)?.messages.find((message) => message.id === messageId);
  const draft = useUnsaved(({ changes }) => changes)
    .filter((change) => change.messageId === messageId)
    .map(({ edit }) => edit)
    .reduce<FormDraft>(applyEdit, stored?.kind === 'form' ? stored : {});
  function edit(edits: FormEdit[]): void {
    for (const each of edits) save({ id, messageId, edit: each });
  }
  return [draft, edit];
}
