// What stands at a path. No link is ever followed.
import { createHash, type Hash } from 'node:crypto';
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { LIMITS } from '#shared/limits';
import { isSystemError } from '#shared/system-error';
import { createPace, type Pace } from '../base/pace';

/** `bytes` are those of a file that could be read. `stats` were taken before them. */
export type Sight = { state: PathState; stats: Stats; bytes?: Buffer };

export const CHUNK_BYTES = 2 ** 20;
const UNREAD = 'unread:';
/** A pipe that has taken a file's place would otherwise block the host. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const modeOf = ({ mode }: Stats): number => mode & 0o7777;

export function isSameState(a: PathState | null, b: PathState | null): boolean {
  if (!a || !b) return a === b;
  if (a.kind === 'link') return b.kind === 'link' && a.target === b.target;
  if (a.kind === 'folder') return b.kind === 'folder' && a.mode === b.mode;
  return b.kind === 'file' && a.digest === b.digest && a.mode === b.mode;
}

export const isUnread = (state: PathState): boolean => state.kind === 'file' && state.digest.startsWith(UNREAD);

/** With `/` on every system. `path` must lie in `folder`. */
export const routeIn = (folder: string, path: string): string =>
  path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1).replaceAll(sep, '/');

const isAbsence = (error: unknown): boolean => isSystemError(error) && ['ENOENT', 'ENOTDIR'].includes(error.code);

export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** Pipes, sockets and devices have no state that could be put back. */
export const hasState = (stats: Stats): boolean => stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();

/** Gives fewer bytes when the file ends sooner. */
export async function readRange(file: number, start: number, size: number, pace: Pace): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(size);
  let filled = 0;
  while (filled < size) {
    const count = readSync(file, bytes, filled, Math.min(CHUNK_BYTES, size - filled), start + filled);
    if (count === 0) break;
    filled += count;
    await pace();
  }
  return bytes.subarray(0, filled);
}

export async function hashOf(bytes: Buffer, pace: Pace, hash = createHash('sha256')): Promise<Hash> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    if (start > 0) await pace();
    hash.update(bytes.subarray(start, start + CHUNK_BYTES));
  }
  return hash;
}

/** The bytes of a regular file from `start` on. */
export async function readFrom(path: string, start: number, pace: Pace): Promise<Buffer> {
  const file = openSync(path, READ_FLAGS);
  try {
    const { size } = fstatSync(file);
    return await readRange(file, start, Math.max(0, Math.min(size, LIMITS.undoFileBytes) - start), pace);
  } finally {
    closeSync(file);
  }
}

/** For a file that is too large or may not be read. Its digest is made from its identity and time, and has no copy. */
export function unreadFile(stats: Stats): Sight {
  const { ino, mtimeMs, size } = stats;
  return { stats, state: { kind: 'file', digest: `${UNREAD}${ino}:${mtimeMs}:${size}`, size, mode: modeOf(stats) } };
}

/** Gives nothing when there is nothing, or nothing with a state. */
export async function look(path: string, pace: Pace, stats = statsAt(path)): Promise<Sight | undefined> {
  if (!stats || !hasState(stats)) return undefined;
  if (stats.isDirectory()) return { stats, state: { kind: 'folder', mode: modeOf(stats) } };
  try {
    if (stats.isSymbolicLink()) return { stats, state: { kind: 'link', target: readlinkSync(path) } };
    if (stats.size > LIMITS.undoFileBytes) return unreadFile(stats);
    const bytes = await readFrom(path, 0, pace);
    const digest = (await hashOf(bytes, pace)).digest('hex');
    return { stats, bytes, state: { kind: 'file', digest, size: bytes.length, mode: modeOf(stats) } };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return isAbsence(error) ? undefined : unreadFile(stats);
  }
}

/** As a change would record it. */
export const stateAt = async (path: string): Promise<PathState | null> =>
  (await look(path, createPace()))?.state ?? null;
