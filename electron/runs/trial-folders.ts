// The throwaway copies that trials work in. They lie in the temporary folder, since no tool may touch the data folder.
import { constants } from 'node:fs';
import { cp, lstat, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import { LIMITS } from '#shared/limits';
import { isSystemError } from '#shared/system-error';
import type { Foundation } from '../foundation';
import type { Terms } from './core/records';
import { addTrialFolder, forgetTrialFolder, giveTrialFolder, spentTrialFolders } from './store/trial-folders';

const PREFIX = 'repertoire-trial-';
/** The database can come from a backup, and a row must not have any other folder removed. */
const OUR_NAME = new RegExp(`^${PREFIX}\\w+$`);

/** Stores a run on these terms, and gives its id. It calls `claim` in the transaction that inserts it. */
type Begin = (terms: Terms, claim: (runId: string) => void) => Promise<string>;

export interface TrialFolders {
  /** Begins the run as a trial: in a copy of its folder, where it may write and run commands. */
  begin(terms: Terms, begin: Begin, signal?: AbortSignal): Promise<string>;
  /** Removes the copies whose runs have ended. */
  sweep(): Promise<void>;
}

export function createTrialFolders({ db, home }: Pick<Foundation, 'db' | 'home'>): TrialFolders {
  let sweeping = Promise.resolve();

  async function remove(name: string): Promise<void> {
    if (OUR_NAME.test(name)) await rm(join(tmpdir(), name), { recursive: true, force: true });
    forgetTrialFolder(db, name);
  }

  async function removeSpent(): Promise<void> {
    for (const name of spentTrialFolders(db)) await remove(name);
  }

  return {
    async begin(terms, begin, signal) {
      const { workdir: original, ceiling, allow } = terms;
      const changing = ceiling.filter((ability) => ability === 'write' || ability === 'command');
      const own = { ...terms, allow: [...new Set([...allow, ...changing])], trial: { original } };
      if (changing.length === 0) return begin(own, () => {});

      const place = await realpath(await mkdtemp(join(tmpdir(), PREFIX)));
      const name = basename(place);
      addTrialFolder(db, name);
      let isClaimed = false;
      try {
        const workdir = join(place, basename(original));
        await copyFolder(original, workdir, home, signal);
        return await begin({ ...own, workdir }, (runId) => {
          giveTrialFolder(db, name, runId);
          isClaimed = true;
        });
      } finally {
        if (!isClaimed) await remove(name);
      }
    },
    sweep() {
      // What cannot be removed now keeps its row, and is tried again.
      sweeping = sweeping.then(removeSpent).catch(() => {});
      return sweeping;
    },
  };
}

async function copyFolder(original: string, copy: string, home: string, signal?: AbortSignal): Promise<void> {
  try {
    const copied = await entriesUnder(original, home, signal);
    await cp(original, copy, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (path) => !signal?.aborted && copied.has(path),
    });
    signal?.throwIfAborted();
  } catch (error) {
    throw isSystemError(error) ? cannotCopy(original, `that failed. ${messageOf(error)}.`) : error;
  }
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
