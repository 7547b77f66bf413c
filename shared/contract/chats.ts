import { z } from 'zod';
import type { FailureRecord } from '../failure';
import type { Json } from '../json';
import { runOptions } from '../run-options';
import { type ProgramReference, programReference } from './catalog';
import { json, returns } from './procedure';
import { startRequest, type Usage } from './runs';

export type ChatSummary = { id: string; title: string; updatedAt: number };

export type Message = { id: string; createdAt: number } & (
  | { kind: 'user'; text: string }
  | { kind: 'assistant'; text: string; streaming: boolean; usage?: Usage; error?: FailureRecord }
  /** A program's form, with what has been typed so far. Once it is submitted, `runId` makes it a run card. */
  | { kind: 'form'; program: ProgramReference; values?: Json; workdir?: string; runId?: string }
);

export type Chat = ChatSummary & { draft: string; messages: Message[] };

const chat = z.object({ id: z.string() });
const form = chat.extend({ messageId: z.string() });

export const chats = {
  /** Those that hold a message or a draft, the latest first. `search` looks in titles and messages. */
  list: returns<ChatSummary[]>().input(z.object({ search: z.string().optional() })),
  create: returns<Chat>(),
  show: returns<Chat>().input(chat),
  rename: returns<void>().input(chat.extend({ title: z.string().trim().min(1) })),
  remove: returns<void>().input(chat),
  saveDraft: returns<void>().input(chat.extend({ draft: z.string() })),
  /** Resolves once the message is stored; the reply then streams into the chat. */
  send: returns<void>().input(chat.extend({ text: z.string() })),
  stop: returns<void>().input(chat),
  openForm: returns<Message>().input(
    chat.extend({ program: programReference, values: json.optional(), workdir: z.string().optional() }),
  ),
  saveForm: returns<void>().input(form.extend({ values: json, workdir: z.string().optional() })),
  dismissForm: returns<void>().input(form),
  /** One form starts one run, however often it is submitted. */
  submitForm: returns<{ runId: string }>().input(
    form.extend({ ...startRequest.pick({ input: true, workdir: true }).shape, ...runOptions.shape }),
  ),
};
