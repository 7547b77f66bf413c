import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { CHANGES_FOLDER } from '../changes/copies';
import { COPIES_FOLDER } from '../files/copies';
import { withLock } from '../store/lock';
import { DATABASE, FOLDERS, MANIFEST, timestamp } from './archive';

// One rename, of the staged folder to SWAP, decides a restore. Every later step is a rename too, and where things are
// shows which step is next, so any process can finish a swap that was killed.

const SWAP = '.swap';
export const INCOMING = 'incoming';
const OUTGOING = 'outgoing';
export const REPLACED_PREFIX = 'before-restore-';

const PARTS = [...FOLDERS, COPIES_FOLDER, CHANGES_FOLDER, `${DATABASE}-shm`, `${DATABASE}-wal`, DATABASE];
const LOCK_WAIT_MS = 15_000;

/** Held exclusively to put a database in its place, and shared to open it. */
export const withFolderLock = <Result>(home: string, kind: 'shared' | 'exclusive', work: () => Result): Result =>
  withLock(join(home, 'folder.lock'), kind, LOCK_WAIT_MS, work);

/** Replaces the data with what is in `INCOMING` under `staged`. Gives where the old data went, if there was any. */
export function swapIn(staged: string, home: string): string | undefined {
  mkdirSync(join(staged, OUTGOING), { mode: 0o700 });
  renameSync(staged, join(home, SWAP));
  return finishSwap(home);
}

export const isMidSwap = (home: string): boolean => existsSync(join(home, SWAP)) || unmarkedSwap(home) !== undefined;

/** Brings a folder that `isMidSwap` to one whole state. Call it under the exclusive lock. */
export function settleSwap(home: string): void {
  if (existsSync(join(home, SWAP))) return void finishSwap(home);
  const rest = unmarkedSwap(home);
  if (rest) moveParts(rest, home);
}

function finishSwap(home: string): string | undefined {
  const outgoing = join(home, SWAP, OUTGOING);
  let previous: string | undefined;
  if (existsSync(outgoing)) {
    moveParts(home, outgoing);
    if (partsOf(outgoing).length === 0) rmSync(outgoing, { recursive: true });
    else {
      previous = join(home, `${REPLACED_PREFIX}${timestamp()}-${randomBytes(3).toString('hex')}`);
      renameSync(outgoing, previous);
    }
  }
  moveParts(join(home, SWAP, INCOMING), home);
  rmSync(join(home, SWAP), { recursive: true });
  return previous;
}

/**
 * Version 0.1.0 swaps with no mark: it moves the parts out to their `before-restore-` folder, then in from its staging
 * folder, the database last each time. This gives the folder that holds the rest of the data after a kill.
 */
function unmarkedSwap(home: string): string | undefined {
  const names = readdirSync(home).sort();
  const latest = (prefix: string, ...holding: string[]): string | undefined =>
    names
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(home, name))
      .findLast((folder) => holding.every((file) => existsSync(join(folder, file))));
  const staging = latest('.restore-', MANIFEST, DATABASE);
  if (!staging) return undefined;
  const previous = latest(REPLACED_PREFIX);
  if (!names.includes(DATABASE)) {
    const hasBegun = previous !== undefined || partsOf(home).length > 0;
    return hasBegun && !collides(staging, home) ? staging : undefined;
  }
  const isMovingOut = previous !== undefined && partsOf(previous).length > 0 && !collides(previous, home);
  return isMovingOut ? previous : undefined;
}

const partsOf = (folder: string): string[] => PARTS.filter((part) => existsSync(join(folder, part)));

const collides = (from: string, to: string): boolean => partsOf(from).some((part) => existsSync(join(to, part)));

function moveParts(from: string, to: string): void {
  for (const part of partsOf(from)) {
    try {
      renameSync(join(from, part), join(to, part));
    } catch (error) {
      const remedy = 'Close whatever is using it, and start Repertoire again: it will finish the restore.';
      throw new Failure('storage', `A restore cannot move ${join(from, part)} (${messageOf(error)}). ${remedy}`);
    }
  }
}
