import { Failure } from '#shared/failure';
import type { Mask, Span } from '../secrets/mask';

const BOM = '\ufeff';

export const withEnding = (text: string, ending: string): string => text.replace(/\r?\n/g, ending);

/** The line ending that the text starts out with. */
export const endingOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export function keepingBom(text: string, change: (body: string) => string): string {
  return text.startsWith(BOM) ? BOM + change(text.slice(1)) : change(text);
}

export type Replacement = { old_string: string; new_string: string; replace_all: boolean };

/** As `split`, but it passes over a match that starts or ends inside one of the spans. */
function splitAround(text: string, separator: string, spans: Span[]): string[] {
  const isInside = (at: number): boolean => spans.some(({ start, end }) => start < at && at < end);
  const pieces: string[] = [];
  let from = 0;
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, Math.max(at + 1, from))) {
    if (isInside(at) || isInside(at + separator.length)) continue;
    pieces.push(text.slice(from, at));
    from = at + separator.length;
  }
  return [...pieces, text.slice(from)];
}

/**
 * A line break in the old text matches either kind in the file, and the new text takes the kind that it replaces.
 * The caller cannot see inside a secret, so a part of one never matches.
 */
export function replaceText(name: string, text: string, replacement: Replacement, mask: Mask): string {
  const { old_string, new_string, replace_all } = replacement;
  const plain = withEnding(text, '\n');
  const wanted = withEnding(old_string, '\n');
  const kept = splitAround(plain, wanted, mask.spansIn(plain));
  const count = kept.length - 1;
  if (count === 0) throw new Failure('no_match', `The text to replace is not in ${name}.`);
  if (count > 1 && !replace_all) {
    const remedy = 'Include more of its surroundings, or set replace_all.';
    throw new Failure('ambiguous_match', `The text to replace is in ${name} ${count} times. ${remedy}`);
  }

  const endings = text.match(/\r?\n/g) ?? [];
  const linesReplaced = wanted.split('\n').length - 1;
  let line = 0;
  const pieces = kept.map((piece, index) => {
    const restored = piece.replace(/\n/g, () => endings[line++] ?? '\n');
    if (index === count) return restored;
    const ending = endings[line] ?? endings.at(-1) ?? '\n';
    line += linesReplaced;
    return restored + withEnding(new_string, ending);
  });
  return pieces.join('');
}
