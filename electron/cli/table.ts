const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/gu;

/** In a terminal an accent takes no room, and East Asian letters and emoji take twice as much as others. */
const widthOf = (text: string): number => [...text.replace(/\p{Mn}/gu, '')].length + (text.match(WIDE)?.length ?? 0);

/** Rows as aligned columns. */
export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max((widths[column] ?? 0) - widthOf(cell), 0));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
