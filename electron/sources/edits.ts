// What a person has done in a clone, which neither an update nor unbinding may lose.
import { lstatSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { isFailure } from '#shared/failure';
import { makeFolderDurably, renameDurably } from '../base/durable';
import { folderName } from '../catalog/published/publications';
import type { SourceRow } from '../catalog/records';
import { changedPaths } from './changes';
import type { Git } from './git';

type Clone = Pick<SourceRow, 'label' | 'path'>;

/** The commits that came from the repository, as arguments of `rev-list`. */
export const FETCHED = ['--remotes', '--glob=refs/repertoire'];

/** The files that were edited or added here, and that going from one tree to the other would overwrite. */
export async function editsInTheWay(git: Git, from: string, to: string): Promise<string[]> {
  const changed = new Set(await changedPaths(git, from, to));
  const changedFolders = new Set([...changed].flatMap(foldersAbove));
  // Ignored files count too, since Git overwrites those without a word.
  const untracked = (await git.list('ls-files', '--others', '-z')).map((path) => path.replace(/\/$/, ''));
  const inTheWay = [...new Set([...(await changedPaths(git, from)), ...untracked])].filter(
    (path) => changed.has(path) || changedFolders.has(path) || foldersAbove(path).some((above) => changed.has(above)),
  );
  const present = new Set(inTheWay.filter((path) => isPresent(git.folder, path)));
  return [...present].filter((path) => !foldersAbove(path).some((above) => present.has(above))).sort();
}

const foldersAbove = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

function isPresent(folder: string, path: string): boolean {
  const statsOf = (each: string) => lstatSync(join(folder, each), { throwIfNoEntry: false });
  return foldersAbove(path).every((above) => statsOf(above)?.isDirectory()) && statsOf(path) !== undefined;
}

/** Whether the clone holds files or commits that did not come from its repository. A damaged one may. */
export async function holdsOwnWork(git: Git): Promise<boolean> {
  try {
    const files = await git.line('status', '--porcelain', '--untracked-files=normal');
    return Boolean(files || (await git.line('rev-list', '-1', '--all', '--not', ...FETCHED)));
  } catch (error) {
    if (isFailure(error, 'git_failed')) return true;
    throw error;
  }
}

/** Moves these paths of a clone to a new folder, which outlasts the source, and returns that folder. */
export async function setAside(home: string, { label, path }: Clone, paths: string[]): Promise<string> {
  const kept = join(home, 'sources', 'kept');
  await makeFolderDurably(kept);
  const folder = await mkdtemp(join(kept, `${folderName(label)}-${new Date().toISOString().slice(0, 10)}-`));
  for (const each of paths) await renameDurably(join(path, each), join(folder, each));
  return folder;
}
