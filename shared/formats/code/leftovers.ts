// What becomes of the calls that are still open when the entry point or a step returns.
import type { FailureRecord } from '../../failure';
import { asText, isJsonObject, type JsonObject } from '../../json';
import { toolDeclaration } from '../../tools/declarations';
import { HTTP_TOOL } from '../../tools/names';
import { libraryName } from './library-name';

export type Leftover = { name: string; args: JsonObject; failure?: FailureRecord };

/** A call that changes something is finished, and one that might have is stopped. Any other is dropped without a word. */
type Fate = 'finished' | 'stopped' | 'dropped';

const WITHOUT_EFFECT = ['llm', 'decide', 'route', 'holds', 'plan', 'ask', 'sleep', 'signal', 'now'];
const MOST_NAMED = 10;

function fateOf({ name, args: { tool, args } }: Leftover): Fate {
  if (name === 'child') return 'finished';
  if (name !== 'tool') return WITHOUT_EFFECT.includes(name) ? 'dropped' : 'stopped';
  if (tool !== HTTP_TOOL || !isJsonObject(args))
    return toolDeclaration(asText(tool ?? ''))?.repeatable ? 'dropped' : 'finished';
  if (!/^(GET|HEAD)$/i.test(asText(args.method ?? 'GET'))) return 'finished';
  // Some services change things by GET.
  return args.connection ? 'stopped' : 'dropped';
}

export const isFinishedAnyway = (call: Leftover): boolean => fateOf(call) === 'finished';

function nameOf({ name, args }: Leftover): string {
  if (name === 'step') return `the step "${args.name}"`;
  return `"${name === 'tool' ? libraryName(asText(args.tool ?? '')) : asText(args.program ?? name)}"`;
}

function sentenceFor(call: Leftover): string {
  const [what, { failure }] = [nameOf(call), call];
  if (!isFinishedAnyway(call) || failure?.code === 'withdrawn') return `${what}, which was stopped`;
  return failure === undefined ? `${what}, which was finished` : `${what}, which then failed (${failure.message})`;
}

/** Gives nothing when no call that matters was left. `who` is the subject of the sentence. */
export function warningOf(who: string, leftovers: Leftover[]): string | undefined {
  const told = leftovers.filter((call) => fateOf(call) !== 'dropped');
  if (told.length === 0) return undefined;
  const failedFirst = told.toSorted((a, b) => Number(b.failure !== undefined) - Number(a.failure !== undefined));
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
