// Reads a unified diff.

/** `old` and `new` are its numbers before and after the change. */
export type DiffLine = { mark: ' ' | '+' | '-'; text: string; old?: number; new?: number; lacksNewline?: boolean };

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/**
 * The lines of its hunks. All else stays text: the names of files, a hunk's header, a remark. Only that header tells
 * where a hunk ends, since a removed line may look like the name of a file.
 */
export function parseDiff(patch: string): (DiffLine | string)[] {
  const rows: (DiffLine | string)[] = [];
  let [old, next, left] = [0, 0, 0];
  for (const row of patch.match(/[^\n]+/g) ?? []) {
    const [mark, text, last] = [row.charAt(0), row.slice(1), rows.at(-1)];
    if (mark === '\\' && typeof last === 'object') last.lacksNewline = true;
    else if (left > 0 && (mark === '-' || mark === '+' || mark === ' ')) {
      rows.push({ mark, text, ...(mark !== '+' && { old: old++ }), ...(mark !== '-' && { new: next++ }) });
      left -= mark === ' ' ? 2 : 1;
    } else {
      rows.push(row);
      const header = HEADER.exec(row);
      if (!header) continue;
      [old, next, left] = [Number(header[1]), Number(header[3]), Number(header[2] ?? 1) + Number(header[4] ?? 1)];
    }
  }
  return rows;
}

export const isDiffLine = <Line extends DiffLine>(row: Line | string): row is Line => typeof row !== 'string';
