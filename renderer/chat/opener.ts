import { createStore, type StoreApi } from 'zustand';
import type { ProgramReference } from '#shared/contract/catalog';
import type { FormDraft } from '#shared/contract/chats';
import type { Client } from '#shared/contract/index';
import { failureOf } from '../api/failure';
import { currentRoute, currentVisit, navigate, replaceRoute } from '../window/navigation';

type Prefill = Pick<FormDraft, 'values' | 'workdir'>;

/** A Use that has not become a form. It concerns only the visit in which it was asked for. */
export type Opening = { program: ProgramReference; prefill?: Prefill; visit: number; error?: unknown };

export interface Opener {
  /** `opened` is the form that the last Use in this window became. No other form may take the keyboard. */
  pending: StoreApi<{ opening?: Opening; opened?: string }>;
  /** The id that the new chat on screen has once it is stored. */
  newChatId(): string;
  /** The id of the chat on screen; a new chat is stored first. */
  ensureChat(): Promise<string>;
  /** Use: puts a program's form in the chat on screen, or in a new one. A failure goes to `pending`. */
  openForm(program: ProgramReference, prefill?: Prefill): Promise<void>;
  cancel(): void;
}

type Dependencies = {
  chats: Pick<Client['chats'], 'create' | 'openForm' | 'dismissForm'>;
  requireUsable(name: string): Promise<void>;
};

export function createOpener({ chats, requireUsable }: Dependencies): Opener {
  const pending = createStore<{ opening?: Opening; opened?: string }>(() => ({}));
  const cancel = (): void => pending.setState({ opening: undefined });
  const creations = new Map<number, Promise<string>>();
  const newChatIds = new Map<number, string>();

  function newChatId(): string {
    const id = newChatIds.get(currentVisit()) ?? crypto.randomUUID();
    newChatIds.set(currentVisit(), id);
    return id;
  }

  function ensureChat(): Promise<string> {
    const [route, visit] = [currentRoute(), currentVisit()];
    if (route.page === 'chat' && route.id) return Promise.resolve(route.id);
    const creation = creations.get(visit) ?? createChat(visit).finally(() => creations.delete(visit));
    creations.set(visit, creation);
    return creation;
  }

  async function createChat(visit: number): Promise<string> {
    const { id } = await chats.create({ id: newChatId() });
    if (currentVisit() === visit) replaceRoute({ page: 'chat', id });
    return id;
  }

  async function openForm(program: ProgramReference, prefill?: Prefill): Promise<void> {
    if (currentRoute().page !== 'chat') navigate({ page: 'chat' });
    const opening: Opening = { program, prefill, visit: currentVisit() };
    const isWanted = (): boolean => pending.getState().opening === opening && currentVisit() === opening.visit;
    pending.setState({ opening });
    try {
      await requireUsable(program.name);
      if (!isWanted()) return;
      const id = await ensureChat();
      if (!isWanted()) return;
      const form = await chats.openForm({ id, program, ...prefill });
      if (isWanted()) pending.setState({ opening: undefined, opened: form.id });
      else await chats.dismissForm({ id, messageId: form.id });
    } catch (error) {
      if (!isWanted()) return;
      if (failureOf(error).code !== 'unknown_chat') return pending.setState({ opening: { ...opening, error } });
      navigate({ page: 'chat' });
      await openForm(program, prefill);
    }
  }

  return { pending, newChatId, ensureChat, openForm, cancel };
}
