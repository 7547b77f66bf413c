import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '#shared/failure';
import { acquireLock } from '../../store/lock';
import { CHANGES_FOLDER, lockOf } from '../copies';

const LOCK_WAIT_MS = 120_000;

async function holding<Result>(lock: string, work: () => Promise<Result>): Promise<Result> {
  const release = await acquireLock(lock, LOCK_WAIT_MS);
  if (!release) throw new Failure('busy', 'Another undo or run has been at work for two minutes. Try again later.');
  return work().finally(release);
}

/** One undo at a time, across processes. No command begins in the folder meanwhile, to take the undo for its own work. */
export function inTurn<Result>(home: string, folder: string, work: () => Promise<Result>): Promise<Result> {
  mkdirSync(join(home, CHANGES_FOLDER), { recursive: true, mode: 0o700 });
  // Only a command makes the folder's lock, whose absence tells it that the copies were cleared.
  const ofFolder = lockOf(home, folder);
  return holding(join(home, CHANGES_FOLDER, 'undo.lock'), () =>
    existsSync(ofFolder) ? holding(ofFolder, work) : work(),
  );
}
