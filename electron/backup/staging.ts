import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { acquireLock, tryLock } from '../store/lock';

/** Where a backup or a restore puts things together. Its lock tells one that is under way from one that was killed. */
export interface Staging {
  folder: string;
  /** Has a file outside the data folder removed with the staging folder, also after a kill. */
  include(partialFile: string): void;
  remove(): void;
}

const LOCK = 'lock';
/** A note with the path of the file that is being written elsewhere, if there is one. */
const PARTIAL = 'partial';
const LOCK_WAIT_MS = 30_000;
/** How long the maker of a staging folder has to take its lock. */
const GRACE_MS = 60_000;

export async function createStaging(home: string, purpose: 'backup' | 'restore'): Promise<Staging> {
  const root = mkdtempSync(join(home, `.${purpose}-`));
  const release = await acquireLock(join(root, LOCK), LOCK_WAIT_MS);
  // From here on the folder holds more than its lock, which shows that the lock has been taken.
  writeFileSync(join(root, PARTIAL), '');
  const folder = join(root, 'content');
  mkdirSync(folder, { mode: 0o700 });
  return {
    folder,
    include: (partialFile) => writeFileSync(join(root, PARTIAL), partialFile),
    remove() {
      // The bulk goes under the lock, so that nobody else starts on it. Windows cannot remove the lock while it is held.
      rmSync(folder, { recursive: true, force: true });
      release?.();
      removeStaging(root);
    },
  };
}

/** Removes what killed backups and restores have left. Call it only once an unfinished swap has been finished. */
export function clearAbandonedStaging(home: string): void {
  for (const name of readdirSync(home).filter((each) => /^\.(backup|restore)-[a-z\d]{6}$/i.test(each))) {
    try {
      if (isAbandoned(join(home, name))) removeStaging(join(home, name));
    } catch {
      // Its maker or another process is removing it, or else the next start tries again.
    }
  }
}

function isAbandoned(root: string): boolean {
  if (readdirSync(root).every((name) => name.startsWith(LOCK))) return Date.now() - statSync(root).mtimeMs > GRACE_MS;
  const release = tryLock(join(root, LOCK));
  release?.();
  return release !== undefined;
}

function removeStaging(root: string): void {
  const note = join(root, PARTIAL);
  const partialFile = existsSync(note) ? readFileSync(note, 'utf8') : '';
  // A note that a kill cut short could name some other file.
  if (partialFile.endsWith('.partial')) rmSync(partialFile, { force: true });
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
