// Reads the unified diff of one file.

/** `old` and `new` are its numbers before and after the change. */
export type DiffLine = { mark: ' ' | '+' | '-'; text: string; old?: number; new?: number; lacksNewline?: boolean };

export type Hunk = { header: string; lines: DiffLine[] };

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Only its header tells where a hunk ends, since a removed line may look like the name of a file. */
export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  let [old, next, left] = [0, 0, 0];
  for (const row of patch.split('\n')) {
    const lines = hunks.at(-1)?.lines ?? [];
    const [mark, text] = [row.charAt(0), row.slice(1)];
    if (mark === '\\') Object.assign(lines.at(-1) ?? {}, { lacksNewline: true });
    else if (left > 0) {
      if (mark === '-') lines.push({ mark, text, old: old++ });
      else if (mark === '+') lines.push({ mark, text, new: next++ });
      else lines.push({ mark: ' ', text, old: old++, new: next++ });
      left -= mark === '-' || mark === '+' ? 1 : 2;
    } else {
      const header = HEADER.exec(row);
      if (!header) continue;
      [old, next, left] = [Number(header[1]), Number(header[3]), Number(header[2] ?? 1) + Number(header[4] ?? 1)];
      hunks.push({ header: header[0], lines: [] });
    }
  }
  return hunks;
}
