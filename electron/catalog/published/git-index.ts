import { createHash } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { Failure } from '#shared/failure';

// The layout is described in Git's manual, under gitformat-index.
const HEADER_BYTES = 12;
const CHECKSUM_BYTES = 20;
const FLAGS_AT = 60;
const EXTENDED = 0x4000;

const indexOf = (dir: string): string => join(dir, '.git', 'index');

const checksumOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest();

/** What isomorphic-git reads a repository's files with. */
export function readerFor(dir: string): (path: string, options?: BufferEncoding) => Promise<string | Buffer> {
  return async (path, options) =>
    normalize(path) === indexOf(dir) ? asVersion3(await fs.readFile(path)) : fs.readFile(path, options);
}

/** isomorphic-git takes an index that it cannot read for an empty one, so this says why first. */
export async function requireReadableIndex(dir: string): Promise<void> {
  const index = await fs.readFile(indexOf(dir)).catch(() => undefined);
  try {
    if (index) asVersion3(index);
  } catch {
    const remedy = 'Run "git update-index --no-split-index" there. If it is damaged, delete it and run "git reset".';
    throw new Failure('dirty_destination', `The Git index ${indexOf(dir)} is split or damaged. ${remedy}`);
  }
}

/**
 * The same entries in the newest layout that isomorphic-git reads. With `feature.manyFiles`, any `git status` in a
 * published repository may leave version 4, which shortens each path by the one before, and no checksum.
 */
export function asVersion3(index: Buffer): Buffer {
  const [body, checksum] = [index.subarray(0, -CHECKSUM_BYTES), index.subarray(-CHECKSUM_BYTES)];
  if (checksum.some(Boolean) && !checksum.equals(checksumOf(body))) throw new Error('The checksum is wrong.');
  const isCompressed = body.readUInt32BE(4) === 4;
  const header = Buffer.from(body.subarray(0, HEADER_BYTES));
  header.writeUInt32BE(3, 4);

  const parts: Buffer[] = [header];
  let at = HEADER_BYTES;
  let path = Buffer.alloc(0);
  for (let left = body.readUInt32BE(8); left > 0; left--) {
    const fields = body.subarray(at, at + FLAGS_AT + (body.readUInt16BE(at + FLAGS_AT) & EXTENDED ? 4 : 2));
    const { value: dropped, end: start } = isCompressed
      ? readNumber(body, at + fields.length)
      : { value: path.length, end: at + fields.length };
    const end = body.indexOf(0, start);
    if (end === -1) throw new Error('A path has no end.');
    path = Buffer.concat([path.subarray(0, path.length - dropped), body.subarray(start, end)]);
    const padding = Buffer.alloc(8 - ((fields.length + path.length) % 8));
    parts.push(fields, path, padding);
    at = end + (isCompressed ? 1 : padding.length);
  }
  // Extensions are caches, but for those in lower case, without which the entries are not whole.
  for (; at < body.length; at += 8 + body.readUInt32BE(at + 4)) {
    if (/[a-z]/.test(body.toString('latin1', at, at + 1))) throw new Error('An extension is needed.');
  }
  const plain = Buffer.concat(parts);
  return Buffer.concat([plain, checksumOf(plain)]);
}

/** Seven bits to a byte. The high bit says that another follows, and adds one. */
function readNumber(bytes: Buffer, start: number): { value: number; end: number } {
  let [value, end] = [-1, start];
  let byte: number;
  do {
    byte = bytes.readUInt8(end++);
    value = (value + 1) * 128 + (byte & 0x7f);
  } while (byte & 0x80);
  return { value, end };
}
