import { Failure } from '#shared/failure';
import { isJsonObject, type Json, stringifyJson } from '#shared/json';

const SHOWN_CHARACTERS = 120;
/** How much of two texts is shown before the point where they part. */
const LEAD_CHARACTERS = 30;

export function diverged(detail: string): Failure {
  const causes =
    'Either the program depends on something that differs each time, or this version of Repertoire drives it otherwise than the one that began the run.';
  const remedy = 'Nothing was repeated and the journal is whole: resume the run once that is mended, or cancel it.';
  return new Failure('diverged', `The run no longer matches its journal: ${detail}. ${causes} ${remedy}`);
}

/** The first place where two values differ, in words. Gives nothing when they are equal. */
export function firstDifference(before: Json | undefined, now: Json | undefined, pointer = ''): string | undefined {
  const bothLists = Array.isArray(before) && Array.isArray(now);
  if (bothLists || (isJsonObject(before) && isJsonObject(now))) {
    const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(now as object))];
    for (const key of new Set([...was.keys(), ...is.keys()])) {
      const difference = firstDifference(was.get(key), is.get(key), `${pointer}/${key}`);
      if (difference) return difference;
    }
    return undefined;
  }
  const [was = '', is = ''] = [before, now].map((value) => (value === undefined ? 'absent' : stringifyJson(value)));
  if (was === is) return undefined;
  let parting = 0;
  while (was[parting] === is[parting]) parting++;
  return `${pointer || 'its value'} was ${excerpt(was, parting)} and is now ${excerpt(is, parting)}`;
}

function excerpt(text: string, parting: number): string {
  const start = parting < SHOWN_CHARACTERS - LEAD_CHARACTERS ? 0 : parting - LEAD_CHARACTERS;
  const end = start + SHOWN_CHARACTERS;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}
