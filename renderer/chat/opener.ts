import { createStore, type StoreApi } from 'zustand';
import type { ProgramReference } from '#shared/contract/catalog';
import type { Client } from '#shared/contract/index';
import type { Json } from '#shared/json';
import { currentRoute, currentVisit, navigate, replaceRoute } from '../window/navigation';

export type FormDraft = { values?: Json; workdir?: string };

/** A Use that has not become a form. It concerns only the visit in which it was asked for. */
export type Opening = { program: ProgramReference; prefill?: FormDraft; visit: number; error?: unknown };

export interface Opener {
  pending: StoreApi<{ opening?: Opening }>;
  /** The id of the chat on screen; a new chat is stored first. */
  ensureChat(): Promise<string>;
  /** Use: puts a program's form in the chat on screen, or in a new one. A failure goes to `pending`. */
  openForm(program: ProgramReference, prefill?: FormDraft): Promise<void>;
  cancel(): void;
}

type Dependencies = {
  chats: Pick<Client['chats'], 'create' | 'openForm' | 'dismissForm'>;
  requireUsable(name: string): Promise<void>;
};

export function createOpener({ chats, requireUsable }: Dependencies): Opener {
  const pending = createStore<{ opening?: Opening }>(() => ({}));
  const cancel = (): void => pending.setState({ opening: undefined });
  const creations = new Map<number, Promise<string>>();

  function ensureChat(): Promise<string> {
    const [route, visit] = [currentRoute(), currentVisit()];
    if (route.page === 'chat' && route.id) return Promise.resolve(route.id);
    const creation = creations.get(visit) ?? createChat(visit).finally(() => creations.delete(visit));
    creations.set(visit, creation);
    return creation;
  }

  async function createChat(visit: number): Promise<string> {
    const { id } = await chats.create();
    if (currentVisit() === visit) replaceRoute({ page: 'chat', id });
    return id;
  }

  async function openForm(program: ProgramReference, prefill?: FormDraft): Promise<void> {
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
      if (isWanted()) cancel();
      else await chats.dismissForm({ id, messageId: form.id });
    } catch (error) {
      if (isWanted()) pending.setState({ opening: { ...opening, error } });
    }
  }

  return { pending, ensureChat, openForm, cancel };
}
