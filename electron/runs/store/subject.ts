import { isJsonObject, type Json } from '#shared/json';
import { isNumeric } from '#shared/numbers';

const MOST_CHARACTERS = 120;

/** The start of an input's own texts and numbers on one line, which tells a run from its neighbours in a list. */
export function subjectOf(input: Json): string {
  let subject = '';
  for (const value of isJsonObject(input) ? Object.values(input) : [input].flat()) {
    if (typeof value !== 'string' && !isNumeric(value)) continue;
    const words = String(value)
      .trim()
      .slice(0, 2 * MOST_CHARACTERS)
      .replace(/\s+/g, ' ');
    subject = [subject, words].filter(Boolean).join(' · ');
    if (subject.length > MOST_CHARACTERS) return `${subject.slice(0, MOST_CHARACTERS).toWellFormed()}…`;
  }
  return subject;
}
