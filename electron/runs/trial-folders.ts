// The throwaway copies that trials work in. They lie in the temporary folder, since no tool may touch the data folder.
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Foundation } from '../foundation';
import type { Terms } from './core/records';
import { isChanging } from './core/trial';
import { addTrialFolder, forgetTrialFolder, giveTrialFolder, spentTrialFolders } from './store/trial-folders';
import { copyFolder, removeCopy } from './trial-copy';

const PREFIX = 'repertoire-trial-';
/** The database can come from a backup, and a row must not have any other folder removed. */
const OUR_NAME = new RegExp(`^${PREFIX}\\w+$`);

/** Stores a run on these terms, and gives its id. It calls `claim` in the transaction that inserts it. */
type Begin = (terms: Terms, claim: (runId: string) => void) => Promise<string>;

export interface TrialFolders {
  /** Begins the run as a trial: in a copy of its folder, where it may write and run commands. */
  begin(terms: Terms, begin: Begin, signal?: AbortSignal): Promise<string>;
  /** Removes the copies in which no run will work again. */
  sweep(): Promise<void>;
}

export function createTrialFolders({ db, home }: Pick<Foundation, 'db' | 'home'>): TrialFolders {
  let sweeping = Promise.resolve();

  async function remove(place: string): Promise<void> {
    if (OUR_NAME.test(basename(place))) await removeCopy(place);
    forgetTrialFolder(db, place);
  }

  async function removeSpent(): Promise<void> {
    await Promise.allSettled(spentTrialFolders(db).map(remove));
  }

  return {
    async begin(terms, begin, signal) {
      const { workdir: original, ceiling, allow } = terms;
      const changing = ceiling.filter(isChanging);
      const own = { ...terms, allow: [...new Set([...allow, ...changing])], trial: { original } };
      if (changing.length === 0) return begin(own, () => {});

      const place = await realpath(await mkdtemp(join(tmpdir(), PREFIX)));
      addTrialFolder(db, place);
      let isClaimed = false;
      try {
        const workdir = await copyFolder(original, place, home, signal);
        return await begin({ ...own, workdir }, (runId) => {
          giveTrialFolder(db, place, runId, { isResumable: terms.cell !== undefined });
          isClaimed = true;
        });
      } finally {
        if (!isClaimed) await remove(place);
      }
    },
    sweep() {
      // What cannot be removed now keeps its row, and is tried again.
      sweeping = sweeping.then(removeSpent).catch(() => {});
      return sweeping;
    },
  };
}
