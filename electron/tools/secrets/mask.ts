import type { Json } from '#shared/json';
import { FRAGMENT, PLACEHOLDER, placeholderFor } from './placeholder';
import { anyOf, spellingsOf } from './spellings';
import { mapText } from './text';

/** A value that is kept in the secret store or given as a key. Not all are secrets: `production` is none. */
export type Credential = { name: string; value: string; isSecret: boolean };

/** One spelling of one secret. */
export type Hidden = { name: string; text: string; placeholder: string };

export type Span = { start: number; end: number };

export interface Mask {
  hidden: Hidden[];
  /** Puts a placeholder in place of each secret. Applying it again changes nothing. */
  redact<Value extends Json>(value: Value): Value;
  /** Where the text holds a secret. */
  spansIn(text: string): Span[];
}

/** The note that stands where a long page or a command's output was cut, perhaps in the middle of a character. */
const CUT = /(\ufffd*\n\[\d+ [a-z ]+ left out\.\]\n?\ufffd*)/;

/** Fewer characters of a secret say nothing, and would often match by chance. */
const SHORTEST_FRAGMENT = 4;

export function maskOf(credentials: Credential[]): Mask {
  const secrets = credentials.filter(({ isSecret }) => isSecret);
  const hidden = secrets.flatMap(({ name, value }) =>
    spellingsOf(value).map(([spelling, text]) => ({ name, text, placeholder: placeholderFor(name, spelling) })),
  );
  // Where two are the same text, the first gives the placeholder.
  const placeholders = new Map(hidden.toReversed().map(({ text, placeholder }) => [text, placeholder]));
  const texts = [...placeholders.keys()];
  // A placeholder is matched too, so that nothing inside one is taken for a secret.
  const pattern = new RegExp(`${PLACEHOLDER.source}|${anyOf(texts)}`, 'g');

  function hide(text: string): string {
    const masked = texts.some((secret) => text.includes(secret))
      ? text.replace(pattern, (found) => placeholders.get(found) ?? found)
      : text;
    return masked.includes(' left out.]') ? hideFragments(masked, texts) : masked;
  }

  return {
    hidden,
    redact: (value) => (texts.length === 0 ? value : mapText(value, hide)),
    spansIn: (text) =>
      [...text.matchAll(pattern)]
        .filter(([found]) => placeholders.has(found))
        .map(({ index, 0: found }) => ({ start: index, end: index + found.length })),
  };
}

/** Hides the start of a secret before each cut, and the end of one after it. */
function hideFragments(text: string, secrets: string[]): string {
  function longest(fits: (secret: string, length: number) => boolean): number {
    let best = 0;
    for (const secret of secrets) {
      for (let length = SHORTEST_FRAGMENT; length < secret.length; length++) {
        if (length > best && fits(secret, length)) best = length;
      }
    }
    return best;
  }
  const parts = text.split(CUT);
  for (let cut = 1; cut < parts.length; cut += 2) {
    const [before = '', after = ''] = [parts[cut - 1], parts[cut + 1]];
    const [end = '', start = ''] = [before.split(PLACEHOLDER).at(-1), after.split(PLACEHOLDER)[0]];
    const head = longest((secret, length) => end.endsWith(secret.slice(0, length)));
    const tail = longest((secret, length) => start.startsWith(secret.slice(-length)));
    if (head > 0) parts[cut - 1] = before.slice(0, -head) + FRAGMENT;
    if (tail > 0) parts[cut + 1] = FRAGMENT + after.slice(tail);
  }
  return parts.join('');
}
