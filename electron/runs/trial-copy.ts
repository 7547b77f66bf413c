// Makes the copy of a folder in which a trial works, and removes it.
import { constants, existsSync } from 'node:fs';
import { chmod, cp, lstat, readdir, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import { LIMITS } from '#shared/limits';
import { isSystemError } from '#shared/system-error';
import { isWithin } from '../base/paths';

/** These tell Git how to see the folders below them. */
const GIT_RULES = ['.gitignore', '.gitattributes'];

/** Returns where in `place` the copy lies. A subfolder of a repository keeps its path there, which Git's index names. */
export async function copyFolder(original: string, place: string, home: string, signal?: AbortSignal): Promise<string> {
  if (isWithin(original, place)) throw cannotCopy(original, 'the temporary folder, where copies go, lies inside it.');
  const above = foldersUpToRepository(original);
  const copyOf = (path: string): string => join(place, relative(dirname(above.at(-1) ?? original), path));
  try {
    const copied = await entriesUnder(original, home, signal);
    await cp(original, copyOf(original), {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (path) => !signal?.aborted && copied.has(path),
    });
    const rules = above.flatMap((folder) => GIT_RULES.map((name) => join(folder, name))).filter(existsSync);
    for (const file of rules) await cp(file, copyOf(file));
    signal?.throwIfAborted();
    return copyOf(original);
  } catch (error) {
    throw isSystemError(error) ? cannotCopy(original, `that failed. ${messageOf(error)}.`) : error;
  }
}

/** None when the folder is in no repository, or is the whole of one. */
function foldersUpToRepository(folder: string): string[] {
  const above: string[] = [];
  for (let at = folder; !existsSync(join(at, '.git')); at = dirname(at)) {
    if (dirname(at) === at) return [];
    above.push(dirname(at));
  }
  return above;
}

const cannotCopy = (folder: string, cause: string): Failure =>
  new Failure('bad_workdir', `A trial works on a copy of ${folder}, and ${cause} Choose another working folder.`);

/** Counted first, so that a folder past the limit is refused before anything is copied. Pipes and sockets are left out. */
async function entriesUnder(root: string, home: string, signal?: AbortSignal): Promise<Set<string>> {
  const entries = new Set([root]);
  const folders = [root];
  let bytes = 0;
  for (const folder of folders) {
    signal?.throwIfAborted();
    const paths = (await readdir(folder)).map((name) => join(folder, name)).filter((path) => path !== home);
    if (entries.size + paths.length > LIMITS.trialFiles) {
      throw cannotCopy(root, `it holds more than ${LIMITS.trialFiles.toLocaleString('en')} files.`);
    }
    for (const [path, stats] of await Promise.all(paths.map(async (each) => [each, await lstat(each)] as const))) {
      if (stats.isDirectory()) folders.push(path);
      else if (stats.isFile()) bytes += stats.size;
      else if (!stats.isSymbolicLink()) continue;
      entries.add(path);
    }
    if (bytes > LIMITS.trialBytes) throw cannotCopy(root, `it holds more than ${formatBytes(LIMITS.trialBytes)}.`);
  }
  return entries;
}

export async function removeCopy(place: string): Promise<void> {
  const remove = (): Promise<void> => rm(place, { recursive: true, force: true });
  await remove().catch(() => openUp(place).then(remove));
}

/** A read-only folder, such as Go makes for its modules, cannot be emptied. */
async function openUp(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await openUp(join(folder, entry.name));
  }
}
