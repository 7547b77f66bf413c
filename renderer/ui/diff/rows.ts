import { type DiffLine, isDiffLine, parseDiff } from '#shared/hunks';
import { revealed } from '#shared/text';
import { difference } from './difference';

/** `counterpart` is the text of the line that it replaces, or is replaced by. */
export type ShownLine = DiffLine & { counterpart?: string };

export type Row = ShownLine | string;

/** A part of a line's text. */
export type Stretch = { from: number; to: number; differs: boolean };

/** The rows of a diff, with text that is safe to show. */
export function shownRows(patch: string): Row[] {
  const rows: Row[] = parseDiff(patch).map((row) => (isDiffLine(row) ? row : revealed(row)));
  for (const lines of hunksOf(rows)) {
    reveal(lines);
    pair(lines);
  }
  return rows;
}

export function hunksOf(rows: Row[]): ShownLine[][] {
  const hunks: ShownLine[][] = [[]];
  for (const row of rows) {
    if (isDiffLine(row)) hunks.at(-1)?.push(row);
    else hunks.push([]);
  }
  return hunks.filter(({ length }) => length > 0);
}

/** A carriage return is shown only where line endings differ, since it may then be all that changed. */
function reveal(lines: ShownLine[]): void {
  const isAllCrlf = lines.every(({ text, lacksNewline }) => lacksNewline || text.endsWith('\r'));
  for (const line of lines) {
    const text = isAllCrlf && !line.lacksNewline ? line.text.slice(0, -1) : line.text;
    line.text = revealed(text).replace(/^\ufeff/, '\\ufeff');
  }
}

/** Pairs the lines of a block that is replaced by as many. */
function pair(lines: ShownLine[]): void {
  const marks = lines.map(({ mark }) => mark).join('');
  for (const { index, 1: removed = '', 2: added = '' } of marks.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [before, after] = [lines[at], lines[at + removed.length]] as [ShownLine, ShownLine];
      [before.counterpart, after.counterpart] = [after.text, before.text];
    }
  }
}

/** Sets the words that its counterpart lacks apart, unless the two have no word in common. */
export function stretchesOf({ mark, text, counterpart }: ShownLine): Stretch[] {
  const whole = [{ from: 0, to: text.length, differs: false }];
  if (counterpart === undefined) return whole;
  const pieces = [...(mark === '-' ? difference(text, counterpart) : difference(counterpart, text))];
  if (!pieces.some((piece) => piece.kind === 'same' && piece.text.trim() !== '')) return whole;
  let end = 0;
  return pieces
    .filter(({ kind }) => kind !== (mark === '-' ? 'added' : 'removed'))
    .map((piece) => {
      const from = end;
      end += piece.text.length;
      return { from, to: end, differs: piece.kind !== 'same' };
    });
}
