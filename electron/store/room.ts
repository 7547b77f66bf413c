import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import { type Database, pragma } from './database';

/** On a disk that is quite full nothing can be deleted either, since deleting writes to the log. */
const SPARE_BYTES = 16 * 1024 * 1024;

function freeBytes(db: Database): number {
  if (db.path === ':memory:') return Infinity;
  const { bavail, bsize, blocks } = statfsSync(dirname(db.path));
  // Some network disks report no size at all.
  return blocks === 0 ? Infinity : bavail * bsize + pragma(db, 'freelist_count') * pragma(db, 'page_size');
}

/** Whether the database can take so many more bytes, and still work. */
export const hasRoomFor = (db: Database, bytes: number): boolean => freeBytes(db) >= bytes + SPARE_BYTES;

/** Throws `storage` unless it can. */
export function roomFor(db: Database, bytes: number): void {
  const free = freeBytes(db);
  if (free >= bytes + SPARE_BYTES) return;
  const cause = `The disk of ${dirname(db.path)} is too full: it has ${formatBytes(free)} free`;
  throw new Failure('storage', `${cause}, and needs ${formatBytes(bytes + SPARE_BYTES)}. Free some, and try again.`);
}
