import type { Preview } from '#shared/contract/runs';
import { messageOf } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { readText } from './contents';
import { type Change, exists } from './durable';
import type { Workspace } from './workspace';

const SEARCH_MS = 2_000;

export const currentText = (path: string): Promise<string> => readText(path, LIMITS.valueBytes, { keepBom: true });

async function diffOf({ path, content }: Change, workspace: Workspace): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const name = workspace.show(path);
  const before = exists(path) ? await currentText(path) : null;
  const from = before === null ? '/dev/null' : `a/${name}`;
  const to = content === null ? '/dev/null' : `b/${name}`;
  // With a callback, the library yields to the event loop as it works.
  const diff = await new Promise<string | undefined>((callback) => {
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, timeout: SEARCH_MS, callback };
    createTwoFilesPatch(from, to, before ?? '', content ?? '', undefined, undefined, options);
  });
  return diff ?? `--- ${from}\n+++ ${to}\n${wholeFileHunk(before ?? '', content ?? '')}`;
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

/** The exact diff; or, where none can be made, the request itself and the reason. */
export async function previewChanges(
  { title, request }: { title: string; request: string },
  changes: () => Promise<Change[]>,
  workspace: Workspace,
): Promise<Preview> {
  try {
    const diffs = await Promise.all((await changes()).map((change) => diffOf(change, workspace)));
    return { title, kind: 'diff', text: diffs.join('') };
  } catch (error) {
    return { title, kind: 'text', text: `No diff can be shown. ${messageOf(error)}\n\n${request}` };
  }
}
