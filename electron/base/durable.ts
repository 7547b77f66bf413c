// Changes to files that survive a crash: write aside, sync, rename, and sync the folder.
import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isFileError } from '#shared/system-error';

/** A readable stream is an `AsyncIterable`. */
type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

interface WriteOptions {
  /** The file's exact permissions, whatever the umask. */
  mode?: number;
  /** Where the content waits until it is whole, on the same file system. By default a hidden file beside it. */
  aside?: string;
}

/** Windows cannot open a folder, and its file system journals names by itself. */
const SYNCS_FOLDERS = process.platform !== 'win32';

const WAITS_WHILE_HELD_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** Windows refuses to move or replace what another program has open, as a virus scanner has each new file for a moment. */
export async function onceLetGo(move: () => Promise<void>, platform = process.platform): Promise<void> {
  for (const waitMs of platform === 'win32' ? WAITS_WHILE_HELD_MS : []) {
    try {
      return await move();
    } catch (error) {
      if (!isFileError(error) || !['EPERM', 'EACCES', 'EBUSY'].includes(error.code)) throw error;
      await delay(waitMs);
    }
  }
  return move();
}

export const asideIn = (folder: string): string => join(folder, `.${randomUUID()}.tmp`);

export const isAside = (name: string): boolean => /^\.[\da-f-]{36}\.tmp$/.test(name);

/** The file is whole and on disk when this resolves. Until then the old one is untouched. Its folder must exist. */
export async function writeDurably(path: string, content: Content, options: WriteOptions = {}): Promise<void> {
  const { mode, aside = asideIn(dirname(path)) } = options;
  try {
    await writeAside(aside, content, mode);
    await onceLetGo(() => rename(aside, path));
  } catch (error) {
    await Promise.allSettled([rm(aside)]);
    // Nobody knows the file by its temporary name.
    throw isFileError(error) ? Object.assign(error, { path }) : error;
  }
  await syncParents([path]);
}

/** For a small file that is read, changed and written back with nothing else running in between. */
export function writeDurablySync(path: string, content: string, mode: number): void {
  const aside = asideIn(dirname(path));
  try {
    writeFileSync(aside, content, { mode, flush: true });
    renameSync(aside, path);
  } finally {
    rmSync(aside, { force: true });
  }
  if (!SYNCS_FOLDERS) return;
  const folder = openSync(dirname(path), 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** The first half of a durable write, for a caller that renames several files once all are written. */
export async function writeAside(aside: string, content: Content, mode?: number): Promise<void> {
  const handle = await open(aside, 'wx', mode);
  try {
    if (mode !== undefined) await handle.chmod(mode);
    await writeFile(handle, content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Moves a file or a folder, making the folders that it needs. */
export async function renameDurably(from: string, to: string): Promise<void> {
  await makeFolderDurably(dirname(to));
  await onceLetGo(() => rename(from, to));
  await syncParents([from, to]);
}

export async function makeFolderDurably(folder: string): Promise<void> {
  const first = await mkdir(resolve(folder), { recursive: true });
  if (first === undefined) return;
  const made: string[] = [];
  for (let path = resolve(folder); path.length >= first.length; path = dirname(path)) made.push(path);
  await syncParents(made);
}

/** A name that was added, changed or removed lasts only once the folder that holds it is synced. */
export async function syncParents(paths: string[]): Promise<void> {
  if (!SYNCS_FOLDERS) return;
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    const handle = await open(folder, 'r');
    await handle.sync().finally(() => handle.close());
  }
}
