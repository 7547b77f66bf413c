import { create } from 'zustand';
import { client } from '../api/client';
import { latestWriter } from '../api/latest-writer';
import { catalog } from '../programs/catalog';
import { toast } from '../ui/toast-store';
import { createOpener, type FormDraft } from './opener';

export const opener = createOpener({ chats: client.chats, requireUsable: catalog.requireUsable });

/** What was typed in this window, by chat and by form. It is never older than the host's copy, so it comes first. */
export const useDrafts = create<{ texts: Record<string, string>; forms: Record<string, FormDraft> }>(() => ({
  texts: {},
  forms: {},
}));

// Every keystroke is sent at once, with no delay, so a crash loses at most the one in flight.
const writeText = latestWriter((id, draft: string) => client.chats.saveDraft({ id, draft }));
const writeForm = latestWriter((messageId, { id, values, workdir }: FormDraft & { id: string }) =>
  client.chats.saveForm({ id, messageId, values: values ?? null, workdir }),
);

export function saveText(chatId: string, text: string): void {
  useDrafts.setState(({ texts }) => ({ texts: { ...texts, [chatId]: text } }));
  writeText(chatId, text).catch(toast.error);
}

export function saveForm(chatId: string, messageId: string, draft: FormDraft): void {
  useDrafts.setState(({ forms }) => ({ forms: { ...forms, [messageId]: draft } }));
  writeForm(messageId, { id: chatId, ...draft }).catch(toast.error);
}
