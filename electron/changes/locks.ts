// The locks by which processes that share a data folder keep out of each other's way.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '#shared/failure';
import { sha256 } from '../base/digest';
import { acquireLock } from '../store/lock';
import { CHANGES_FOLDER } from './copies';

const WAIT_MS = 120_000;

export interface Lock {
  path: string;
  kind?: 'shared' | 'exclusive';
  /** Who has it, when it cannot be had. */
  holder: string;
}

/** Held while a folder is compared with its image. */
export const lockOf = (home: string, folder: string): Lock => ({
  path: join(home, CHANGES_FOLDER, 'folders', sha256(folder)),
  holder: `Another process has been reading ${folder}`,
});

const undoPath = (home: string): string => join(home, CHANGES_FOLDER, 'undo.lock');

/** One undo at a time. No command begins meanwhile, to take the undo for its own work. */
export const undoing = (home: string): Lock => ({
  path: undoPath(home),
  kind: 'exclusive',
  holder: 'Another undo or run has been at work',
});

export const notUndoing = (home: string): Lock => ({
  path: undoPath(home),
  kind: 'shared',
  holder: 'An undo has been at work',
});

export async function holding<Result>(lock: Lock, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  mkdirSync(dirname(lock.path), { recursive: true, mode: 0o700 });
  const release = await acquireLock(lock.path, WAIT_MS, signal, lock.kind);
  if (!release) throw new Failure('busy', `${lock.holder} for two minutes. Try again later.`);
  return work().finally(release);
}
