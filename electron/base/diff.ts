import type { FileChange } from '#shared/contract/authoring';
import { formatBytes } from '#shared/format-bytes';

const SEARCH_MS = 2_000;

const OMISSIONS = {
  binary: 'is not text',
  large: 'changes too much to show',
  lock: 'is a lock file, whose lines are not shown',
};

/** A sentence in place of a diff. `sizes` are those before and after, where the file is there. */
export function withoutDiff(
  path: string,
  omitted: keyof typeof OMISSIONS,
  sizes: (number | undefined)[],
): Pick<FileChange, 'patch' | 'omitted'> {
  const known = sizes.filter((size) => size !== undefined).map(formatBytes);
  return { omitted, patch: `${path} ${OMISSIONS[omitted]} (${known.join(', now ')}).\n` };
}

/** A unified diff of one file. Null stands for a file that is not there. */
export async function diffOf(name: string, before: string | null, after: string | null): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const from = before === null ? '/dev/null' : `a/${name}`;
  const to = after === null ? '/dev/null' : `b/${name}`;
  // With a callback, the library yields to the event loop as it works.
  const diff = await new Promise<string | undefined>((callback) => {
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, timeout: SEARCH_MS, callback };
    createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
  });
  return diff ?? `--- ${from}\n+++ ${to}\n${wholeFileHunk(before ?? '', after ?? '')}`;
}

/** Longer than the shortest diff, and just as exact. */
function wholeFileHunk(before: string, after: string): string {
  const marked = (text: string, mark: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
      (line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`),
    );
  const range = ({ length }: string[]): string => `${Math.min(length, 1)},${length}`;
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join('')}${added.join('')}`;
}
