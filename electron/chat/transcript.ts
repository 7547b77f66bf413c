import { clip } from '#shared/agents/clip';
import type { ModelMessage } from '#shared/agents/request';
import type { Message } from '#shared/contract/chats';
import { isFailure } from '#shared/failure';
import { asText } from '#shared/json';
import type { Runs } from '../runs';
import type { MessageOf } from './store';

const HISTORY_CHARACTERS = 60_000;
const VALUE_CHARACTERS = 12_000;

/** A message of the user or the app, or the replies that follow it. `firstId` is that of the chat's message with which it begins. */
export type Turn = { firstId: string; message: ModelMessage };

/** The latest part of a chat as a model reads it, with forms and runs told as they stand now. */
export async function transcript(messages: Message[], runs: Runs): Promise<{ turns: Turn[]; isCut: boolean }> {
  const turns: { firstId: string; role: 'user' | 'assistant'; text: string }[] = [];
  let [room, isCut] = [HISTORY_CHARACTERS, false];
  for (const message of messages.toReversed()) {
    const text = message.kind === 'form' ? await describeForm(message, runs) : message.text;
    const role = message.kind === 'assistant' ? 'assistant' : 'user';
    const [next] = turns;
    if (!text || (message.kind === 'assistant' && message.retried)) continue;
    room -= text.length;
    isCut = room < 0 && next !== undefined;
    if (isCut) break;
    // Some providers and chat templates insist that roles alternate. The thread joins the user's messages, once it
    // knows which of them fit.
    if (role === 'assistant' && next?.role === role) {
      Object.assign(next, { firstId: message.id, text: `${text}\n\n${next.text}` });
    } else turns.unshift({ firstId: message.id, role, text });
  }
  const told = turns.map(
    ({ firstId, role, text }): Turn => ({
      firstId,
      message: role === 'user' ? { role, content: text } : { role, text },
    }),
  );
  return { turns: told, isCut };
}

async function describeForm(form: MessageOf<'form'>, runs: Runs): Promise<string> {
  const { program, values = {}, workdir, runId } = form;
  const state = runId ? await describeRun(runId, runs) : { status: 'a form that the user has not submitted' };
  const record = {
    program: program.name,
    working_folder: workdir,
    input: clip(asText(values), VALUE_CHARACTERS),
    ...state,
  };
  return `[App record] ${JSON.stringify(record)}`;
}

async function describeRun(id: string, runs: Runs): Promise<{ status: string; output?: string; error?: string }> {
  try {
    const { status, output, error } = await runs.show({ id });
    const text = output === undefined ? undefined : clip(asText(output), VALUE_CHARACTERS);
    return { status, output: text, error: error?.message };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { status: 'a run that has since been deleted' };
  }
}
