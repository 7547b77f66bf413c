import { createInterface } from 'node:readline/promises';
import { triggerName } from '#shared/consent-words';
import type { ConsentDecision, Run, Wait } from '#shared/contract/runs';
import { isFailure } from '#shared/failure';
import { isJsonObject, type Json, parseJson } from '#shared/json';
import type { Question } from '#shared/run-context';
import type { Runs } from '../runs';
import { describeWait } from '../runs/views/report';

type Prompt = (text: string) => Promise<string>;

/** Puts the run's first open request to the person at the terminal. False when there is none, or they leave it open. */
export async function askInPlace(runs: Runs, run: Run, signal: AbortSignal): Promise<boolean> {
  const wait = run.waits.find(({ kind }) => kind !== 'timer' && kind !== 'signal');
  if (!wait) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.on('close', () => closed.abort()).on('SIGINT', () => process.emit('SIGINT'));
  process.stderr.write(`\n${describeWait(wait)}\n`);
  try {
    await decide(runs, wait, (text) => terminal.question(text, { signal: AbortSignal.any([signal, closed.signal]) }));
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === 'AbortError') return false;
    // An answer that does not fit is asked for again, and one that came too late moves on.
    if (!isFailure(error) || !['invalid_answer', 'invalid_number', 'not_waiting', 'expired'].includes(error.code))
      throw error;
    process.stderr.write(`${error.message}\n`);
    return true;
  } finally {
    terminal.close();
  }
}

async function decide(runs: Runs, wait: Wait, prompt: Prompt): Promise<unknown> {
  const call = { id: wait.runId, key: wait.key };
  if (wait.kind === 'question') return runs.answer({ ...call, answer: await answerTo(wait.question, prompt) });
  if (wait.kind === 'consent') {
    const { keeper, trigger } = wait;
    const always = keeper ? `[a]lways for ${trigger ? triggerName(trigger) : 'this program'}, ` : '';
    const choices: ConsentDecision[] = keeper ? ['once', 'run', 'always', 'deny'] : ['once', 'run', 'deny'];
    const decision = await choose(prompt, `Allow? [o]nce, for this [r]un, ${always}or [d]eny: `, choices);
    return runs.consent({ ...call, decision });
  }
  const as = await choose(prompt, 'Mark it [d]one, [r]etry it, or [f]ail it: ', ['done', 'retry', 'fail']);
  const result = as === 'done' ? jsonOrText(await prompt('Its result, if the program needs one: ')) : undefined;
  return runs.resolve({ ...call, as, result });
}

async function answerTo({ kind, schema }: Question, prompt: Prompt): Promise<Json> {
  if (kind === 'approval') return (await choose(prompt, 'Approve? [y]es or [n]o: ', ['yes', 'no'])) === 'yes';
  const typed = await prompt('> ');
  return !isJsonObject(schema) || schema.type === 'string' ? typed : jsonOrText(typed);
}

/** There is no default: Enter alone decides nothing. */
async function choose<Choice extends string>(prompt: Prompt, text: string, choices: Choice[]): Promise<Choice> {
  for (;;) {
    const typed = (await prompt(text)).trim().toLowerCase();
    const choice = choices.find((each) => typed !== '' && each.startsWith(typed));
    if (choice) return choice;
  }
}

function jsonOrText(typed: string): Json {
  try {
    return parseJson(typed);
  } catch (error) {
    if (isFailure(error)) throw error;
    return typed;
  }
}
