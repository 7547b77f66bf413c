// How a replay departs from its recording, in words and as a diff.
import type { RecordingFailure } from '#shared/contract/recordings';
import { isJsonObject, type Json } from '#shared/json';
import type { Ending } from '#shared/recordings/recording';
import { yamlText } from '#shared/recordings/yaml-text';
import type { MadeCall } from '#shared/reuse/rehearsal';
import { diffOf } from '../base/diff';
import type { RecordedPast } from './past';

export type Difference = Omit<RecordingFailure, 'file' | 'line'> & { line?: number };

type Call = RecordedPast[number];

const MOST_LINES = 200;
const MOST_CHARACTERS = 2_000;

/** The order of keys is no difference. */
function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(members.map(([key, member]) => [key, sorted(member)]));
}

const textOf = (value: Json | undefined): string => (value === undefined ? '' : yamlText(sorted(value)));

function shortened(line: string): string {
  if (line.length <= MOST_CHARACTERS) return line;
  // Cut into lines, a long one still shows where it differs.
  return line.replace(/.{120}(?=.)/gu, '$&↩\n');
}

async function patchOf(recorded: Json | undefined, now: Json | undefined): Promise<string> {
  const [before = '', after = ''] = [recorded, now].map((value) => textOf(value).split('\n').map(shortened).join('\n'));
  const lines = (await diffOf('', before, after)).trimEnd().split('\n').slice(2);
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more lines`] : [];
  return `${['--- recorded', '+++ now', ...lines.slice(0, MOST_LINES), ...more].join('\n')}\n`;
}

function nameOf({ kind, tool }: Pick<MadeCall, 'kind' | 'tool'>, name?: string): string {
  if (tool === 'model_request') return name ? `model request "${name}"` : 'model request';
  return tool ? `call of ${tool}` : ({ ask: 'question', sleep: 'wait' }[kind as string] ?? `wait for a ${kind}`);
}

const wordsOf = (value: Json): string[] => [...new Set(textOf(value).split(/\s+/))];

/** After a rewording, each request is held against all that are left. */
const knownWords = new WeakMap<Call, string[]>();

/** Of the calls of its kind, the first that shares the most words with it. */
export function closestTo({ kind, tool, input }: MadeCall, calls: Call[]): Call | undefined {
  const words = new Set(wordsOf(input));
  const likenessOf = (call: Call): number => {
    const others = knownWords.get(call) ?? wordsOf(call.input);
    knownWords.set(call, others);
    return others.filter((word) => words.has(word)).length / (words.size + others.length);
  };
  const alike = calls.filter((call) => call.kind === kind && call.tool === tool);
  return alike.map((call) => ({ call, likeness: likenessOf(call) })).sort((a, b) => b.likeness - a.likeness)[0]?.call;
}

/** `left` are the recorded calls that the replay has not made. */
export async function unrecordedCall(made: MadeCall, left: Call[]): Promise<Difference> {
  const old = closestTo(made, left);
  const patch = await patchOf(old?.input, made.input);
  if (!old) return { summary: `The program makes a ${nameOf(made)} that was not recorded.`, patch };
  return { summary: `The ${nameOf(old, old.recorded.name)} has changed.`, line: old.recorded.line, patch };
}

export async function unmadeCall(old: Call): Promise<Difference> {
  const summary = `The ${nameOf(old, old.recorded.name)} is no longer made.`;
  return { summary, line: old.recorded.line, patch: await patchOf(old.input, undefined) };
}

export async function hastyEffect(effect: Call, answer: Call): Promise<Difference> {
  const [waits, acts] = [{ [answer.kind]: answer.input }, { [effect.tool ?? effect.kind]: effect.input }];
  const { prompt, type } = isJsonObject(answer.input) ? answer.input : {};
  const awaited = answer.kind === 'ask' ? `the answer to "${prompt}"` : `the signal "${type}"`;
  const summary = `The ${nameOf(effect)} no longer waits for ${awaited}.`;
  return { summary, line: effect.recorded.line, patch: await patchOf([waits, acts], [acts, waits]) };
}

export async function otherEnding(recorded: Ending, now: Ending, line?: number): Promise<Difference> {
  const changed = 'failure' in recorded ? 'The program no longer fails.' : 'The result has changed.';
  const summary = 'failure' in now ? `The program fails: ${now.failure.message}` : changed;
  return { summary, line, patch: await patchOf(recorded, now) };
}
