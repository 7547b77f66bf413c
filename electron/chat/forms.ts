import type { chats } from '#shared/contract/chats';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Events } from '../foundation/events';
import type { Runs } from '../runs';
import type { Tools } from '../tools';
import { type ChatStore, type MessageOf, newMessage } from './store';

export type Forms = Pick<Service<typeof chats>, 'openForm' | 'saveForm' | 'dismissForm' | 'submitForm'>;

type Deps = { store: ChatStore; runs: Runs; tools: Tools; events: Events };

export function createForms({ store, runs, tools, events }: Deps): Forms {
  const submitting = new Map<string, Promise<{ runId: string }>>();

  function findForm(chatId: string, messageId: string): MessageOf<'form'> | undefined {
    const message = store.find(chatId, messageId);
    return message?.kind === 'form' ? message : undefined;
  }

  const start: Forms['submitForm'] = async ({ id, messageId, ...request }) => {
    const form = findForm(id, messageId);
    if (!form) throw new Failure('unknown_form', 'This form is no longer in the chat. Use the program again.');
    if (form.runId) return { runId: form.runId };
    // The form keeps all that was typed, even what the program would not be given.
    tools.refuseSecrets(request.input);
    // The key covers a second process, and a crash before the next line.
    const run = await runs.start({ ...request, program: form.program, idempotencyKey: `form:${messageId}` });
    store.update({ ...form, values: request.input, workdir: request.workdir, runId: run.id });
    events.changed('chats', id);
    return { runId: run.id };
  };

  return {
    async openForm({ id, program, values, workdir }) {
      tools.refuseSecrets(values ?? null);
      const form: MessageOf<'form'> = { ...newMessage(), kind: 'form', program, values, workdir };
      store.append(id, form);
      return form;
    },
    // Typing is saved with a delay, so a save can arrive after the submit or the dismissal.
    async saveForm({ id, messageId, values, workdir }) {
      // A draft with a key in it stays in the window.
      if (tools.holdsSecret(values ?? null)) return;
      const form = findForm(id, messageId);
      if (form && !form.runId) store.update({ ...form, values, workdir: workdir ?? form.workdir });
    },
    async dismissForm({ id, messageId }) {
      const form = findForm(id, messageId);
      if (form?.runId || submitting.has(messageId)) {
        throw new Failure('form_submitted', 'This form has started a run. Cancel the run instead.');
      }
      if (form) store.removeMessage(id, messageId);
    },
    submitForm(submission) {
      const { messageId } = submission;
      const started = submitting.get(messageId) ?? start(submission).finally(() => submitting.delete(messageId));
      submitting.set(messageId, started);
      return started;
    },
  };
}
