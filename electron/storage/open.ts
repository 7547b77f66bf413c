import { existsSync, mkdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { DATABASE } from '../backup/archive';
import { clearAbandonedStaging } from '../backup/staging';
import { isMidSwap, settleSwap, withFolderLock } from '../backup/swap';
import { type Database, openDatabase } from '../store/database';
import { requireWhole, requireWritable } from '../store/whole-file';

const companionsOf = (path: string): string[] => ['-wal', '-shm', '-journal'].map((suffix) => path + suffix);

/** Makes it if need be, and gives its real path. */
export function ensureDataFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync(folder);
  } catch (error) {
    const remedy = 'Set REPERTOIRE_HOME to a folder that you can write.';
    throw new Failure('storage', `The data folder ${folder} cannot be made (${messageOf(error)}). ${remedy}`);
  }
}

/** Opens the folder's database, after dealing with whatever a killed restore, backup or first start has left. */
export function openDataFolder(home: string): Database {
  const path = join(home, DATABASE);
  for (const each of [path, ...companionsOf(path), home]) requireWritable(each);
  for (;;) {
    const db = withFolderLock(home, 'shared', () => {
      if (isMidSwap(home) || !existsSync(path)) return undefined;
      requireWhole(path);
      clearAbandonedStaging(home);
      return openDatabase(path);
    });
    if (db) return db;
    withFolderLock(home, 'exclusive', () => {
      settleSwap(home);
      if (!existsSync(path)) createDatabase(path);
    });
  }
}

/** It is made aside and moved in whole, so an empty file in its place is always damage and never a beginning. */
function createDatabase(path: string): void {
  const aside = `${path}.new`;
  // The log of a database that was taken away would be replayed into the new one.
  for (const stale of [aside, ...companionsOf(aside), ...companionsOf(path)]) rmSync(stale, { force: true });
  openDatabase(aside).close();
  renameSync(aside, path);
}
