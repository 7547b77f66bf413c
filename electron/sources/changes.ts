import type { FileChange } from '#shared/contract/authoring';
import { LIMITS } from '#shared/limits';
import { withoutDiff } from '../base/diff';
import type { Git } from './git';

const CHANGES: Record<string, FileChange['change']> = { A: 'added', D: 'removed' };

/** `--text` keeps the repository's own attributes from hiding a change as "binary". */
const DIFF = ['diff', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--text'];

/** How much of the diff is shown, for one file and for all. */
const SHOWN_BYTES = { file: LIMITS.definitionBytes, all: LIMITS.sourceBytes };

export const changedPaths = (git: Git, ...trees: string[]): Promise<string[]> =>
  git.list(...DIFF, '--name-only', '-z', ...trees, '--');

/** Every file that differs, with its diff unless that cannot be read or would be too long. */
export async function changesBetween(git: Git, from: string, to: string): Promise<FileChange[]> {
  const [before, after] = [await sizesIn(git, from), await sizesIn(git, to)];
  const listing = String(await git.bytes(...DIFF, '--name-status', '-z', from, to, '--'));
  const files = [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status = '', path = '']) => ({ status, path }));
  const isHuge = (path: string): boolean => Math.max(before.get(path) ?? 0, after.get(path) ?? 0) > LIMITS.sourceBytes;
  const huge = files.map(({ path }) => path).filter(isHuge);
  // Leaving out a path leaves out whatever lies beneath it too, where a file and a folder have changed places.
  const isLeftOut = (path: string): boolean => huge.some((other) => `${path}/`.startsWith(`${other}/`));
  const diff = await git.bytes(...DIFF, from, to, '--', ...huge.map((path) => `:(exclude,literal)${path}`));
  const patches = splitByFile(diff);

  let room: number = SHOWN_BYTES.all;
  return files.map(({ status, path }) => {
    const file = { path, change: CHANGES[status] ?? 'changed' };
    const sizes = [before.get(path), after.get(path)];
    if (isLeftOut(path)) return { ...file, ...withoutDiff(path, 'large', sizes) };
    // A file that became a link, or the reverse, is printed as a removal and an addition.
    const patch = Buffer.concat(patches.splice(0, status === 'T' ? 2 : 1));
    if (patch.includes(0)) return { ...file, ...withoutDiff(path, 'binary', sizes) };
    if (patch.length > Math.min(room, SHOWN_BYTES.file)) return { ...file, ...withoutDiff(path, 'large', sizes) };
    room -= patch.length;
    return { ...file, patch: String(patch) };
  });
}

async function sizesIn(git: Git, tree: string): Promise<Map<string, number>> {
  const entries = String(await git.bytes('ls-tree', '-r', '--long', '-z', tree)).matchAll(/ (\d+)\t([^\0]+)\0/g);
  return new Map([...entries].map(([, size, path = '']) => [path, Number(size)]));
}

function splitByFile(diff: Buffer): Buffer[] {
  const patches: Buffer[] = [];
  for (let start = 0; start < diff.length; ) {
    const end = diff.indexOf('\ndiff --git ', start) + 1 || diff.length;
    patches.push(diff.subarray(start, end));
    start = end;
  }
  return patches;
}
