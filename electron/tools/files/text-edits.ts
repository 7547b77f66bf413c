import { Failure } from '#shared/failure';

const BOM = '\ufeff';

export const withEnding = (text: string, ending: string): string => text.replace(/\r?\n/g, ending);

/** The line ending that the text starts out with. */
export const endingOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export function keepingBom(text: string, change: (body: string) => string): string {
  return text.startsWith(BOM) ? BOM + change(text.slice(1)) : change(text);
}

export type Replacement = { old_string: string; new_string: string; replace_all: boolean };

/** A line break in the old text matches either kind in the file, and the new text takes the kind that it replaces. */
export function replaceText(name: string, text: string, { old_string, new_string, replace_all }: Replacement): string {
  const plain = withEnding(text, '\n');
  const wanted = withEnding(old_string, '\n');
  const kept = plain.split(wanted);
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
