// What becomes of the calls that are still open when the entry point or a step returns.
import type { FailureRecord } from '../../failure';
import { asText, isJsonObject, type JsonObject } from '../../json';
import { toolDeclaration } from '../../tools/declarations';
import { HTTP_TOOL } from '../../tools/names';
import { libraryName } from './library-name';

export interface Leftover {
  name: string;
  args: JsonObject;
  /** It was made in the very turn in which its function returned, so it was in no race. */
  isLastMinute?: boolean;
  failure?: FailureRecord;
}

const WAITS = new Map([
  ['sleep', 'a timer'],
  ['ask', 'a question'],
  ['signal', 'a signal'],
]);

/** The library's functions that make a host call of another name. */
const FUNCTIONS = new Map([
  ['decide', 'llm'],
  ['plan', 'planParameters'],
]);

const MOST_NAMED = 10;

/** A call that changes something is finished. Any other is withdrawn. */
export function isFinishedAnyway({ name, args: { tool, args } }: Leftover): boolean {
  if (name !== 'tool') return name === 'child';
  if (tool === HTTP_TOOL && isJsonObject(args)) return !/^(GET|HEAD)$/i.test(asText(args.method ?? 'GET'));
  return !toolDeclaration(asText(tool ?? ''))?.repeatable;
}

/** Time-outs and the waits that lose a race are left open as a matter of course. */
const isExpected = ({ name, isLastMinute }: Leftover): boolean => WAITS.has(name) && !isLastMinute;

function nameOf({ name, args }: Leftover): string {
  if (name === 'step') return `the step "${args.name}"`;
  if (name === 'tool') return `"${libraryName(asText(args.tool ?? ''))}"`;
  return WAITS.get(name) ?? `"${asText(args.program ?? FUNCTIONS.get(name) ?? name)}"`;
}

const hasFailed = ({ failure }: Leftover): boolean => failure !== undefined && failure.code !== 'withdrawn';

function sentenceFor(call: Leftover): string {
  const [what, { failure }] = [nameOf(call), call];
  if (!isFinishedAnyway(call) || failure?.code === 'withdrawn') return `${what}, which was stopped`;
  return failure === undefined ? `${what}, which was finished` : `${what}, which then failed (${failure.message})`;
}

/** Gives nothing when no call that matters was left. `who` is the subject of the sentence. */
export function warningOf(who: string, leftovers: Leftover[]): string | undefined {
  const told = leftovers.filter((call) => !isExpected(call));
  if (told.length === 0) return undefined;
  const failedFirst = told.toSorted((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)));
  const counts = new Map<string, number>();
  for (const sentence of failedFirst.map(sentenceFor)) counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  const sentences = [...counts].map(([sentence, count]) => (count > 1 ? `${sentence} (${count} times)` : sentence));
  const list = [...sentences.slice(0, MOST_NAMED), ...(sentences.length > MOST_NAMED ? ['and more'] : [])].join('; ');
  return `${who} returned without waiting for ${list}. Code that was to follow did not run. If that is not meant, add an await.`;
}

/** For a call that succeeded although the program had aborted it, and so may think that nothing happened. */
export function warningOfLateAbort(call: Leftover): string | undefined {
  if (!isFinishedAnyway(call)) return undefined;
  return `The program aborted ${nameOf(call)} when it was already under way, and it ran to its end.`;
}
