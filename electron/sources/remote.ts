import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { KeptWork, SourceUpdate } from '#shared/contract/sources';
import { Failure, toFailureRecord } from '#shared/failure';
import { changesBetween } from './changes';
import { editsInTheWay, FETCHED } from './edits';
import type { Git } from './git';

/** The commit that was last shown. */
const OFFERED = 'refs/repertoire/offered';
/** The commit that was last taken, by which the repository's commits are told from those made here. */
const TAKEN = 'refs/repertoire/taken';

export async function cloneInto(git: Git, url: string): Promise<void> {
  await git.line('clone', '--quiet', '--origin', 'origin', '--config', 'core.autocrlf=false', '--', url, '.');
  // Git checks out nothing when the default branch was never pushed.
  if ((await commitOf(git, 'HEAD')) || !(await fetchLatest(git))) return;
  await git.line('reset', '--quiet', '--hard', OFFERED);
}

/** Fetches, and changes no file. */
export async function checkUpdate(git: Git): Promise<SourceUpdate> {
  const current = await commitOf(git, 'HEAD');
  const commit = (await fetchLatest(git)) ?? current;
  if (commit === current) return { current, commit, changes: [], edits: [] };
  const from = await treeOf(git, current);
  return {
    current,
    commit,
    changes: await changesBetween(git, from, commit),
    edits: await editsInTheWay(git, from, commit),
    branch: await branchToKeep(git, current),
  };
}

/** Edits to files that the update does not touch stay where they are. */
export async function applyUpdate(
  git: Git,
  shown: string,
  setAside: (paths: string[]) => Promise<string>,
): Promise<KeptWork> {
  const commit = await commitOf(git, OFFERED);
  if (shown.length < 7 || !commit.startsWith(shown)) {
    throw new Failure('revision_moved', `${shown} is not the update that was last shown. Check for changes again.`);
  }
  const current = await commitOf(git, 'HEAD');
  const from = await treeOf(git, current);
  // This unstages, and meets a lock before any file has been moved.
  await git.line('reset', '--quiet');
  await git.line('update-index', '-q', '--refresh');
  const branch = await branchToKeep(git, current);
  if (branch) await git.line('update-ref', `refs/heads/${branch}`, current);
  await git.line('update-ref', TAKEN, commit);
  const edits = await editsInTheWay(git, from, commit);
  const folder = edits.length > 0 ? await setAside(edits) : undefined;
  try {
    // Unlike a hard reset, this stops at an edit that it would lose.
    await git.line('read-tree', '-m', '-u', from, commit);
    await git.line('update-ref', 'HEAD', commit);
  } catch (error) {
    const failure = toFailureRecord(error);
    throw folder ? Failure.from({ ...failure, message: `${failure.message} Your edits are in ${folder}.` }) : error;
  }
  return { folder, branch };
}

/** Removes the locks that a Git which was killed leaves behind. */
export async function unlock(clone: string): Promise<void> {
  await removeWithin(join(clone, '.git'), /\.lock$/);
}

/** Empty where there is none, as in the clone of an empty repository. */
const commitOf = (git: Git, ref: string): Promise<string> => git.line('rev-list', '-1', '--ignore-missing', ref, '--');

const treeOf = async (git: Git, commit: string): Promise<string> => commit || git.line('mktree');

/** Gives nothing while the repository is empty. */
async function fetchLatest(git: Git): Promise<string | undefined> {
  const refs = (await git.line('ls-remote', 'origin', 'HEAD', 'refs/heads/*')).match(
    /(?<=\t)(HEAD$|refs\/heads\/.+)/gm,
  );
  if (!refs) return undefined;
  // A repository that was made empty may name as its default a branch that was never pushed.
  const ref = refs.length === 1 ? refs[0] : ['HEAD', 'refs/heads/main'].find((usual) => refs.includes(usual));
  if (!ref) throw new Failure('git_failed', 'The repository has several branches and no default one. Give it one.');
  try {
    await git.line('fetch', '--quiet', 'origin', `+${ref}:${OFFERED}`);
  } catch (error) {
    await removeWithin(join(git.folder, '.git', 'objects'), /(^|[\\/])tmp_[^\\/]+$/);
    throw error;
  }
  return commitOf(git, OFFERED);
}

/** A name for the commits that were made here, if there are any. */
async function branchToKeep(git: Git, current: string): Promise<string | undefined> {
  const own = current && (await git.line('rev-list', '-1', current, '--not', ...FETCHED));
  return own ? `kept-${current.slice(0, 7)}` : undefined;
}

async function removeWithin(folder: string, names: RegExp): Promise<void> {
  for (const path of await readdir(folder, { recursive: true })) {
    if (names.test(path)) await rm(join(folder, path), { force: true });
  }
}
