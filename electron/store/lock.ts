import { setTimeout as delay } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { explain, explaining, isBusy } from './failures';

// These locks hold across processes. Each is SQLite's lock on an empty file, which the system frees the moment that
// its holder dies.

const RETRY_MS = 25;

const TAKE = {
  /** Any number may hold it, and it keeps out `exclusive`. */
  shared: 'BEGIN; SELECT 1 FROM sqlite_schema',
  exclusive: 'BEGIN EXCLUSIVE',
  /** Keeps out its like. Those who ask at the same instant cannot turn each other away. */
  single: 'BEGIN IMMEDIATE',
};

type Kind = keyof typeof TAKE;

export type Release = () => void;

function take(path: string, kind: Kind, timeout: number): Release {
  const connection = new DatabaseSync(path, { timeout });
  try {
    connection.exec(TAKE[kind]);
    return () => connection.close();
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** Gives nothing when someone holds it. */
export function tryLock(path: string, kind: Kind = 'single'): Release | undefined {
  try {
    return take(path, kind, 0);
  } catch (error) {
    if (isBusy(error)) return undefined;
    throw explain(path, error);
  }
}

/** Gives nothing after `waitMs`. */
export async function acquireLock(
  path: string,
  waitMs: number,
  signal?: AbortSignal,
  kind?: Kind,
): Promise<Release | undefined> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const release = tryLock(path, kind);
    if (release || Date.now() >= deadline) return release;
    await delay(RETRY_MS, undefined, { signal });
  }
}

/** Blocks the thread while it waits, and after `waitMs` throws a `Failure` that names the holder. */
export function withLock<Result>(
  path: string,
  kind: 'shared' | 'exclusive',
  waitMs: number,
  work: () => Result,
): Result {
  const release = explaining(path, () => take(path, kind, waitMs));
  try {
    return work();
  } finally {
    release();
  }
}
