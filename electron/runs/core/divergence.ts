import { Failure } from '#shared/failure';
import { isJsonObject, type Json, stringifyJson } from '#shared/json';

const SHOWN_CHARACTERS = 120;
/** How much of two texts is shown before the point where they part. */
const LEAD_CHARACTERS = 30;

/** `what` finishes the first sentence. `difference` is shown apart, as a trace is. */
export function diverged(what: string, difference?: string): Failure {
  const causes = 'The program may depend on something that differs each time, or Repertoire may have changed.';
  const remedy = 'Nothing was repeated. Continue with fixed code, resume it once the cause is gone, or cancel it.';
  return new Failure('diverged', `The run no longer matches its record: ${what}. ${causes} ${remedy}`, {
    trace: difference,
  });
}

/** The first place where two values differ, and what each has there. Gives nothing when they are equal. */
export function firstDifference(
  before: Json | undefined,
  now: Json | undefined,
  path: string[] = [],
): string | undefined {
  const bothLists = Array.isArray(before) && Array.isArray(now);
  if (bothLists || (isJsonObject(before) && isJsonObject(now))) {
    const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(now as object))];
    for (const key of new Set([...was.keys(), ...is.keys()])) {
      const difference = firstDifference(was.get(key), is.get(key), [...path, key]);
      if (difference) return difference;
    }
    return undefined;
  }
  const [was = '', is = ''] = [before, now].map((value) => (value === undefined ? 'absent' : stringifyJson(value)));
  if (was === is) return undefined;
  let parting = 0;
  while (was[parting] === is[parting]) parting++;
  return [path.join('.'), `was: ${excerpt(was, parting)}`, `now: ${excerpt(is, parting)}`].filter(Boolean).join('\n');
}

function excerpt(text: string, parting: number): string {
  const start = parting < SHOWN_CHARACTERS - LEAD_CHARACTERS ? 0 : parting - LEAD_CHARACTERS;
  const end = start + SHOWN_CHARACTERS;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}
