import { setTimeout as delay } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';

const RETRY_MS = 25;
const SQLITE_BUSY = 5;

/**
 * Takes a lock that holds across processes, and gives the function that releases it, or nothing after `waitMs`.
 * It is SQLite's file lock, which the system frees the moment that its holder dies.
 */
export async function acquireLock(
  path: string,
  waitMs: number,
  signal?: AbortSignal,
): Promise<(() => void) | undefined> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const connection = new DatabaseSync(path, { timeout: 0 });
    try {
      connection.exec('BEGIN IMMEDIATE');
      return () => connection.close();
    } catch (error) {
      connection.close();
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    }
    if (Date.now() >= deadline) return undefined;
    await delay(RETRY_MS, undefined, { signal });
  }
}
