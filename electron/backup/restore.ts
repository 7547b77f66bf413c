import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { extract } from 'tar';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { typedPath } from '../base/paths';
import { openDatabase } from '../store/database';
import { isInUse } from '../store/whole-file';
import { type Held, holdWork, movePaths } from './adapt';
import { DATABASE, FOLDERS, LAYOUT, MANIFEST, type Manifest, timestamp } from './archive';

export interface Restored extends Held {
  createdAt: string;
  /** Where the data that was replaced now is, if there was any. */
  previous?: string;
}

/** Replaces the data with a backup's, once all of it has been unpacked and checked. Keys stay as they are. */
export async function restoreBackup(folder: string, file: string): Promise<Restored> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const home = realpathSync(folder);
  refuseInUse(home);
  const staging = mkdtempSync(join(home, '.restore-'));
  try {
    const restored = await unpack(typedPath(file), staging, home);
    refuseInUse(home);
    return { ...restored, previous: swapIn(staging, home) };
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function refuseInUse(home: string): void {
  if (!isInUse(join(home, DATABASE))) return;
  throw new Failure('in_use', `${home} is in use. Quit the app and any worker or MCP server, then restore again.`);
}

async function unpack(file: string, staging: string, home: string): Promise<Restored> {
  try {
    await extract({
      file,
      cwd: staging,
      strict: true,
      preserveOwner: false,
      filter: (path, entry) => 'type' in entry && ['File', 'Directory'].includes(entry.type) && isPart(path),
    });
    if (![MANIFEST, DATABASE].every((name) => existsSync(join(staging, name)))) throw new Error('it is not a backup');
    const manifest: Manifest = JSON.parse(readFileSync(join(staging, MANIFEST), 'utf8'));
    if (manifest.layout !== LAYOUT) throw new Failure('newer_data', '');
    return { createdAt: manifest.created_at, ...adaptDatabase(join(staging, DATABASE), manifest, home) };
  } catch (error) {
    const isNewer = isFailure(error, 'newer_data');
    const cause = isNewer ? 'it was made by a newer Repertoire, so update this one' : messageOf(error);
    throw new Failure(
      isNewer ? error.code : 'bad_backup',
      `${file} cannot be restored: ${cause}. Nothing has changed.`,
    );
  }
}

const isPart = (path: string): boolean =>
  [MANIFEST, DATABASE, ...FOLDERS].includes(posix.normalize(path).split('/')[0] ?? '');

function adaptDatabase(path: string, manifest: Manifest, home: string): Held {
  const db = openDatabase(path);
  try {
    if (db.get<{ quick_check: string }>('PRAGMA quick_check')?.quick_check !== 'ok') {
      throw new Error('its database is damaged');
    }
    movePaths(db, manifest.data_folder, home);
    return holdWork(db);
  } finally {
    db.close();
  }
}

/** Only renames, so a crash midway loses nothing, and restoring again finishes the job. */
function swapIn(staging: string, home: string): string | undefined {
  const parts = [...FOLDERS, `${DATABASE}-shm`, `${DATABASE}-wal`, DATABASE];
  const partsOf = (folder: string): string[] => parts.filter((part) => existsSync(join(folder, part)));
  const move = (from: string, to: string): void => {
    for (const part of partsOf(from)) renameSync(join(from, part), join(to, part));
  };
  const previous = partsOf(home).length > 0 ? mkdtempSync(join(home, `before-restore-${timestamp()}-`)) : undefined;
  if (previous) move(home, previous);
  move(staging, home);
  return previous;
}
