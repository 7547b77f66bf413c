import { existsSync } from 'node:fs';
import { backup, DatabaseSync } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;
const ALL_PAGES = 2 ** 31 - 1;

/** Copies the database as it is at one instant, off the main thread and without holding up its writers. */
export async function copyDatabase(from: string, to: string): Promise<void> {
  const source = new DatabaseSync(from, { readOnly: true });
  try {
    // In one step, because a copy in several starts over whenever someone writes.
    await backup(source, to, { rate: ALL_PAGES });
  } finally {
    source.close();
  }
}

/** Whether any connection has it open, even an idle one. A damaged database is open nowhere. */
export function isInUse(path: string): boolean {
  if (!existsSync(path)) return false;
  const connection = new DatabaseSync(path, { timeout: 0 });
  try {
    connection.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    return false;
  } catch (error) {
    return (error as { errcode?: number }).errcode === SQLITE_BUSY;
  } finally {
    connection.close();
  }
}
