import { accessSync, constants, statSync } from 'node:fs';
import { backup, DatabaseSync } from '@photostructure/sqlite';
import { damaged, explain, isBusy, unwritable } from './failures';

const ALL_PAGES = 2 ** 31 - 1;
/** Every size of page, and of disk block, is a multiple of this. */
const SECTOR_BYTES = 512;

/** SQLite takes an empty file for a new database, and fills a last page that was cut with zeros. */
export function requireWhole(path: string): void {
  const { size } = statSync(path);
  if (size === 0) throw damaged(path, 'the file is empty');
  if (size % SECTOR_BYTES !== 0) throw damaged(path, 'it was cut short, or is not a database');
}

/** SQLite opens such a file without a word, and fails at some later write. One that is missing passes. */
export function requireWritable(path: string): void {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT') throw unwritable(path, code === 'EROFS' ? 'its disk is read-only' : 'permission denied');
  }
}

/** Copies the database as it is at one instant, off the main thread and without holding up its writers. */
export async function copyDatabase(from: string, to: string): Promise<void> {
  const source = new DatabaseSync(from, { readOnly: true });
  try {
    // In one step, because a copy in several starts over whenever someone writes.
    await backup(source, to, { rate: ALL_PAGES });
  } catch (error) {
    throw explain(from, error);
  } finally {
    source.close();
  }
}

/** Whether any connection has it open, even an idle one. A damaged database is open nowhere. */
export function isInUse(path: string): boolean {
  // Opening an empty file would delete its write-ahead log, which may be all that is left of the data.
  if (!statSync(path, { throwIfNoEntry: false })?.size) return false;
  let connection: InstanceType<typeof DatabaseSync> | undefined;
  try {
    connection = new DatabaseSync(path, { timeout: 0 });
    connection.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    connection?.close();
  }
}
