import { createInterface } from 'node:readline/promises';
import { triggerName, widerDecisions } from '#shared/consent-words';
import type { Run, Wait, WaitOf } from '#shared/contract/runs';
import { isFailure } from '#shared/failure';
import { isFileSchema } from '#shared/files';
import { isJsonObject, type Json, parseJson } from '#shared/json';
import type { Question } from '#shared/run-context';
import { callsOf, groupWaits, type WaitGroup } from '#shared/wait-groups';
import { relativeTo } from '../files/paths';
import type { Runs } from '../runs';
import { describeWaits, reachLines } from '../runs/views/report';

const ASKED_IN_PLACE: Wait['kind'][] = ['question', 'consent', 'uncertain'];

type Prompt = (text: string) => Promise<string>;

/** Puts the run's first open request to the person at the terminal. False when there is none, or they leave it open. */
export async function askInPlace(runs: Runs, run: Run, signal: AbortSignal): Promise<boolean> {
  const group = groupWaits(run.waits).find(([{ kind }]) => ASKED_IN_PLACE.includes(kind));
  if (!group) return false;
  const { askedAbout } = await runs.onDisk(run);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.on('close', () => closed.abort()).on('SIGINT', () => process.emit('SIGINT'));
  process.stderr.write(`\n${describeWaits(group, askedAbout)}\n`);
  try {
    await decide(runs, group, (text) => terminal.question(text, { signal: AbortSignal.any([signal, closed.signal]) }));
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

async function decide(runs: Runs, group: WaitGroup, prompt: Prompt): Promise<unknown> {
  const [wait] = group;
  const call = { id: wait.runId, key: wait.key };
  if (wait.kind === 'question') {
    return runs.answerWith({ ...call, answer: await answerTo(wait.question, prompt) }, { locate: relativeTo('.') });
  }
  if (wait.kind === 'consent') return askConsent(runs, group as WaitGroup<typeof wait>, prompt);
  const as = await choose(prompt, 'Mark it [d]one, [r]etry it, or [f]ail it: ', ['done', 'retry', 'fail']);
  const isRequest = wait.kind === 'uncertain' && wait.preview.kind === 'request';
  const wanted = isRequest ? 'It counts as answered with the status 200. Its body' : 'Its result';
  const result = as === 'done' ? jsonOrText(await prompt(`${wanted}, if the program needs one: `)) : undefined;
  return runs.resolve({ ...call, as, result });
}

async function askConsent(runs: Runs, group: WaitGroup<WaitOf<'consent'>>, prompt: Prompt): Promise<void> {
  const [{ trigger, cap }] = group;
  if (cap) {
    const isAllowed = (await choose(prompt, 'Go on? [y]es or [n]o: ', ['yes', 'no'])) === 'yes';
    return void (await runs.consent({ ...callsOf(group), decision: isAllowed ? 'once' : 'deny' }));
  }
  const isMany = group.length > 1;
  const labels = {
    once: isMany ? `these ${group.length} [o]nce` : '[o]nce',
    similar: '[s]imilar ones too',
    run: 'for this [r]un',
    always: `[a]lways for ${trigger ? triggerName(trigger) : 'this program'}`,
    individually: 'decide [i]ndividually',
    deny: `or [d]eny${isMany ? ' them' : ''}`,
  };
  const wider = widerDecisions(group).map(({ decision }) => decision);
  const choices: (keyof typeof labels)[] = ['once', ...wider, ...(isMany ? (['individually'] as const) : []), 'deny'];
  const reach = reachLines(group);
  if (reach) process.stderr.write(`${reach}\n`);
  const decision = await choose(prompt, `Allow? ${choices.map((choice) => labels[choice]).join(', ')}: `, choices);
  if (decision !== 'individually') return void (await runs.consent({ ...callsOf(group), decision }));
  for (const wait of group) {
    // The run may have failed over an earlier one that was denied.
    if (!runs.waitsOf(wait.runId).some(({ key, kind }) => key === wait.key && kind === 'consent')) continue;
    process.stderr.write(`\n${describeWaits([wait])}\n`);
    const isAllowed = (await choose(prompt, 'Allow this one? [y]es or [n]o: ', ['yes', 'no'])) === 'yes';
    await runs.consent({ ...callsOf([wait]), decision: isAllowed ? 'once' : 'deny' });
  }
}

async function answerTo({ kind, schema }: Question, prompt: Prompt): Promise<Json> {
  if (kind === 'approval') return (await choose(prompt, 'Approve? [y]es or [n]o: ', ['yes', 'no'])) === 'yes';
  const typed = await prompt('> ');
  // A terminal puts a space after a file that is dropped on it, and may put quotes around it.
  if (isFileSchema(schema)) return typed.trim().replace(/^(['"])(.*)\1$/, '$2');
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
