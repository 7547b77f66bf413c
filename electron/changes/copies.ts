// The raw bytes of files, once for each digest. Many lie end to end in one pack, since a file for each would mean a wait
// for the disk for each.
import { randomUUID } from 'node:crypto';
import { closeSync, constants, existsSync, fstatSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { isSystemError } from '#shared/system-error';
import { syncParents } from '../base/durable';
import { createPace, type Pace } from '../base/pace';
import type { Foundation } from '../foundation';
import type { Database } from '../store/database';
import { roomFor } from '../store/room';
import { CHUNK_BYTES, hashOf, readRange, statsAt } from './state';

export const CHANGES_FOLDER = 'changes';

/** Erasing one copy writes the rest of its pack anew. */
const PACK_BYTES = 16 * 2 ** 20;
const GROWING = '.growing';

export type Store = Pick<Foundation, 'home' | 'db'>;
export type Copy = { digest: string; pack: string; start: number; size: number };

export const packsIn = (home: string): string => join(home, CHANGES_FOLDER, 'copies');

export const findCopy = (db: Database, digest: string): Copy | undefined =>
  db.get('SELECT * FROM copies WHERE digest = ?', digest);

export function saveCopy(db: Database, { digest, pack, start, size }: Copy, { replace = true } = {}): void {
  db.run(`INSERT OR ${replace ? 'REPLACE' : 'IGNORE'} INTO copies VALUES (?, ?, ?, ?)`, digest, pack, start, size);
}

/** False for a file that was too large, and for every file in a restored backup. */
export function hasCopy({ home, db }: Store, digest: string): boolean {
  const copy = findCopy(db, digest);
  return copy !== undefined && existsSync(join(packsIn(home), copy.pack));
}

const unlessMissing = (error: unknown): undefined => {
  if (isSystemError(error) && error.code === 'ENOENT') return undefined;
  throw error;
};

export async function bytesAt(home: string, { pack, start, size }: Copy, pace: Pace): Promise<Buffer | undefined> {
  let file: number | undefined;
  try {
    file = openSync(join(packsIn(home), pack), 'r');
    return await readRange(file, start, size, pace);
  } catch (error) {
    return unlessMissing(error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Gives nothing when there is no copy, or it is damaged. */
export async function readCopy(store: Store, digest: string, pace = createPace()): Promise<Buffer | undefined> {
  const copy = findCopy(store.db, digest);
  if (!copy) return undefined;
  const bytes = await bytesAt(store.home, copy, pace);
  if (bytes) return (await hashOf(bytes, pace)).digest('hex') === digest ? bytes : undefined;
  // Another process may just have moved it to a new pack.
  return findCopy(store.db, digest)?.pack === copy.pack ? undefined : readCopy(store, digest, pace);
}

/** `growing` gives a new copy a pack of its own, so that it can be extended. */
type Placing = { growing: boolean };

/** Writes copies. Each counts only once `saveCopy` has been given it. Use one only while a recorder's mark is held. */
export interface Packer {
  /** Gives nothing when such a copy is saved already. */
  keep(digest: string, bytes: Buffer, placing?: Placing): Promise<Copy | undefined>;
  /** Writes it whether or not there is another. */
  add(digest: string, bytes: Buffer, placing?: Placing): Promise<Copy>;
  /** A copy of the same bytes and then `tail`, at the cost of only the tail. None, unless `base` ends a growing pack. */
  extend(base: Copy, digest: string, tail: Buffer): Promise<Copy | undefined>;
  /** Resolves once all that was kept would survive a crash. */
  sync(): Promise<void>;
}

export function createPacker({ home, db }: Store, pace: Pace): Packer {
  const folder = packsIn(home);
  const written = new Map<string, Copy>();
  const unsynced = new Set<string>();
  const named = new Set<string>();
  let current: { pack: string; end: number } = { pack: randomUUID(), end: 0 };
  let uncheckedBytes = 0;
  let lastExtended: Copy | undefined;
  let syncing = Promise.resolve();

  /** Without a position it writes at the end. Gives the pack's new size. */
  async function write(pack: string, bytes: Buffer, position?: number): Promise<number> {
    uncheckedBytes += bytes.length;
    if (uncheckedBytes > CHUNK_BYTES) {
      // Filling the disk, even for a moment, would stop the runs that are under way.
      roomFor(db, uncheckedBytes);
      uncheckedBytes = 0;
    }
    if (position === 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const flags = constants.O_WRONLY | (position === undefined ? constants.O_APPEND : constants.O_CREAT);
    const file = openSync(join(folder, pack), flags, 0o600);
    try {
      for (let done = 0; done < bytes.length; ) {
        if (done > 0) await pace();
        const length = Math.min(CHUNK_BYTES, bytes.length - done);
        done += writeSync(file, bytes, done, length, position === undefined ? null : position + done);
      }
      unsynced.add(pack);
      return fstatSync(file).size;
    } finally {
      closeSync(file);
    }
  }

  const add: Packer['add'] = async (digest, bytes, placing) => {
    if (current.end + bytes.length > PACK_BYTES) current = { pack: randomUUID(), end: 0 };
    const place = placing?.growing ? { pack: randomUUID() + GROWING, end: 0 } : current;
    const copy = { digest, pack: place.pack, start: place.end, size: bytes.length };
    place.end += bytes.length;
    await write(copy.pack, bytes, copy.start);
    written.set(digest, copy);
    return copy;
  };

  async function syncPacks(): Promise<void> {
    for (const pack of [...unsynced]) {
      unsynced.delete(pack);
      try {
        // One that has gone was moved by a sweep, which syncs what it writes.
        const file = await open(join(folder, pack), 'r+').catch(unlessMissing);
        await file?.datasync().finally(() => file.close());
        if (named.has(pack)) continue;
        await syncParents([join(folder, pack), ...(named.size === 0 ? [folder, join(home, CHANGES_FOLDER)] : [])]);
        named.add(pack);
      } catch (error) {
        unsynced.add(pack);
        throw error;
      }
    }
  }

  return {
    add,
    async keep(digest, bytes, placing) {
      const own = written.get(digest);
      if (own) return own;
      const saved = findCopy(db, digest);
      // What a run left is not synced at once, so a power cut may have spoilt it.
      if (!saved || !(await bytesAt(home, saved, pace))?.equals(bytes)) return add(digest, bytes, placing);
      unsynced.add(saved.pack);
      return undefined;
    },
    async extend(base, digest, tail) {
      const { pack, size } = base;
      const endsPack = base === lastExtended || (pack.endsWith(GROWING) && statsAt(join(folder, pack))?.size === size);
      if (!endsPack) return undefined;
      // Another process may be extending it too, and the size then tells.
      const copy = { digest, pack, start: 0, size: size + tail.length };
      lastExtended = (await write(pack, tail)) === copy.size ? copy : undefined;
      return lastExtended;
    },
    sync: () => (syncing = syncing.then(syncPacks, syncPacks)),
  };
}
