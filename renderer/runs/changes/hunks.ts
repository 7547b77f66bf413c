import { type DiffLine, parseHunks } from '#shared/hunks';
import { revealed } from '#shared/text';

/** `emphasis` is the part that differs from the line that it replaces, or is replaced by. */
export type ShownLine = DiffLine & { emphasis?: [from: number, to: number] };

export type ShownHunk = { header: string; lines: ShownLine[] };

/** The hunks of one file's diff, with text that is safe to show. */
export function shownHunks(patch: string): ShownHunk[] {
  const hunks = parseHunks(patch);
  reveal(hunks.flatMap(({ lines }) => lines));
  for (const { lines } of hunks) emphasize(lines);
  return hunks;
}

/** A carriage return is shown only where line endings differ, since it may then be all that changed. */
function reveal(lines: ShownLine[]): void {
  const isAllCrlf = lines.every(({ text, lacksNewline }) => lacksNewline || text.endsWith('\r'));
  for (const line of lines) {
    line.text = revealed(isAllCrlf ? line.text.replace(/\r$/, '') : line.text).replace(/^\ufeff/, '\\ufeff');
  }
}

/** Pairs the lines of a block that is replaced by as many. */
function emphasize(lines: ShownLine[]): void {
  const marks = lines.map(({ mark }) => mark).join('');
  for (const { index, 1: removed = '', 2: added = '' } of marks.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      emphasizePair(lines[at] as ShownLine, lines[at + removed.length] as ShownLine);
    }
  }
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];

function emphasizePair(removed: ShownLine, added: ShownLine): void {
  const [a, b] = [wordsOf(removed.text), wordsOf(added.text)];
  const shortest = Math.min(a.length, b.length);
  let [same, sameAtEnd] = [0, 0];
  while (same < shortest && a[same] === b[same]) same++;
  while (same + sameAtEnd < shortest && a.at(-1 - sameAtEnd) === b.at(-1 - sameAtEnd)) sameAtEnd++;
  const [start, end] = [a.slice(0, same).join(''), a.slice(a.length - sameAtEnd).join('')];
  if ((start + end).trim() === '') return;
  for (const line of [removed, added]) line.emphasis = [start.length, line.text.length - end.length];
}
