import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { extract } from 'tar';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { typedPath } from '../base/paths';
import { forgetCopies } from '../changes/restored';
import { openDatabase } from '../store/database';
import { verify } from '../store/verify';
import { isInUse, requireWhole, requireWritable } from '../store/whole-file';
import { type Held, holdWork, movePaths } from './adapt';
import { DATABASE, FOLDERS, LAYOUT, MANIFEST, type Manifest } from './archive';
import { clearAbandonedStaging, createStaging } from './staging';
import { INCOMING, isMidSwap, settleSwap, swapIn, withFolderLock } from './swap';

export interface Restored extends Held {
  createdAt: string;
  /** Where the data that was replaced now is, if there was any. */
  previous?: string;
}

/** Replaces the data with a backup's, once all of it has been unpacked and checked. Keys stay as they are. */
export async function restoreBackup(folder: string, file: string): Promise<Restored> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const home = realpathSync(folder);
  requireWritable(home);
  if (isMidSwap(home)) withFolderLock(home, 'exclusive', () => settleSwap(home));
  refuseInUse(home);
  clearAbandonedStaging(home);
  const staging = await createStaging(home, 'restore');
  try {
    const restored = await unpack(typedPath(file), join(staging.folder, INCOMING), home);
    return withFolderLock(home, 'exclusive', () => {
      settleSwap(home);
      refuseInUse(home);
      return { ...restored, previous: swapIn(staging.folder, home) };
    });
  } finally {
    staging.remove();
  }
}

function refuseInUse(home: string): void {
  if (!isInUse(join(home, DATABASE))) return;
  throw new Failure('in_use', `${home} is in use. Quit the app and any worker or MCP server, then restore again.`);
}

async function unpack(file: string, staging: string, home: string): Promise<Restored> {
  try {
    mkdirSync(staging);
    await extract({
      file,
      cwd: staging,
      strict: true,
      preserveOwner: false,
      // A stored file that is mostly zeros shrinks further than tar would believe.
      maxDecompressionRatio: Infinity,
      filter: (path, entry) => 'type' in entry && ['File', 'Directory'].includes(entry.type) && isPart(path),
    });
    if (![MANIFEST, DATABASE].every((name) => existsSync(join(staging, name)))) throw new Error('it is not a backup');
    const manifest: Manifest = JSON.parse(readFileSync(join(staging, MANIFEST), 'utf8'));
    if (manifest.layout !== LAYOUT) throw new Failure('newer_data', '');
    return { createdAt: manifest.created_at, ...adaptDatabase(join(staging, DATABASE), manifest, home) };
  } catch (error) {
    const refusal = (code: string, cause: string): Failure =>
      new Failure(code, `${file} cannot be restored: ${cause}. Nothing has changed.`);
    if (isFailure(error, 'newer_data'))
      throw refusal('newer_data', 'it was made by a newer Repertoire, so update this one');
    if (isFailure(error, 'damaged_database')) throw refusal('bad_backup', 'its database is damaged');
    throw refusal('bad_backup', messageOf(error).replace(/\.$/, ''));
  }
}

const isPart = (path: string): boolean =>
  [MANIFEST, DATABASE, ...FOLDERS].includes(posix.normalize(path).split('/')[0] ?? '');

function adaptDatabase(path: string, manifest: Manifest, home: string): Held {
  requireWhole(path);
  const db = openDatabase(path);
  try {
    verify(db);
    movePaths(db, manifest.data_folder, home);
    forgetCopies(db);
    return holdWork(db);
  } finally {
    db.close();
  }
}
