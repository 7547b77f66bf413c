// The one content-addressed store: programs' files, the pieces of large values, and files of any size. Content lasts as
// long as something holds it. A holder is the id of a snapshot or of a root run, and triggers let go when that row goes.
import { createHash } from 'node:crypto';
import type { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import { type PackedJson, packJson, type ReadPiece, type SavePiece, unpackJson } from '#shared/packed-json';
import { decodeText, encodeText } from '#shared/text';
import { sha256 } from '../base/digest';
import type { Database } from './database';
import { damaged } from './failures';

/** A stream is written in parts of about this size, each in a transaction of its own, so that no writer waits long. */
const PART_BYTES = 4 * 1024 * 1024;

/** Call within a transaction. Returns the digest. */
export function holdBytes(db: Database, holder: string, bytes: Uint8Array): string {
  const digest = sha256(bytes);
  const id = idOf(db, digest) ?? insertContent(db, digest, bytes);
  hold(db, holder, id);
  return digest;
}

/** Returns the digest. What a failed or killed stream has written stays, without a name, until its holder goes. */
export async function holdStream(db: Database, holder: string, stream: AsyncIterable<Uint8Array>): Promise<string> {
  const id = db.transaction(() => hold(db, holder, insertContent(db, null, new Uint8Array())));
  const hash = createHash('sha256');
  let position = 0;
  for await (const part of inParts(stream)) {
    hash.update(part);
    insertPart(db, id, ++position, part);
  }
  const digest = hash.digest('hex');
  db.transaction(() => {
    const known = idOf(db, digest);
    if (known === undefined) return db.run('UPDATE content SET digest = ? WHERE id = ?', digest, id);
    hold(db, holder, known);
    return db.run('DELETE FROM content_holds WHERE content_id = ?', id);
  });
  return digest;
}

/** One part at a time, so that a file of any size takes little memory. It throws, at the latest before the last part, if they are not what was stored. */
export function* readParts(db: Database, digest: string): Generator<Uint8Array> {
  const sql = `SELECT bytes, position = (SELECT max(position) FROM content_parts WHERE content_id = id) AS last
    FROM content JOIN content_parts ON content_id = id WHERE digest = ? AND position = ?`;
  const hash = createHash('sha256');
  for (let position = 0; ; position++) {
    const part = db.get<{ bytes: Uint8Array; last: number }>(sql, digest, position);
    if (part) hash.update(part.bytes);
    if (!part || (part.last && hash.digest('hex') !== digest)) throw lostContent(db, digest);
    yield part.bytes;
    if (part.last) return;
  }
}

export const readBytes = (db: Database, digest: string): Uint8Array => Buffer.concat([...readParts(db, digest)]);

export const pieceSaver =
  (db: Database, holder: string): SavePiece =>
  (_digest, text) =>
    void holdBytes(db, holder, encodeText(text));

export const pieceReader =
  (db: Database): ReadPiece =>
  (digest) =>
    decodeText(readBytes(db, digest));

/** Call within a transaction. Returns what to keep in a column. */
export const holdJson = (db: Database, holder: string, value: Json): PackedJson =>
  packJson(value, pieceSaver(db, holder));

export const readJson = (db: Database, packed: PackedJson): Json => unpackJson(packed, pieceReader(db));

export const lostContent = (db: Database, digest: string): Failure =>
  damaged(db.path, `the content ${digest.slice(0, 12)} is lost or altered`);

const idOf = (db: Database, digest: string): number | undefined =>
  db.get<{ id: number }>('SELECT id FROM content WHERE digest = ?', digest)?.id;

function insertContent(db: Database, digest: string | null, firstPart: Uint8Array): number {
  const { id } = db.get('INSERT INTO content (digest) VALUES (?) RETURNING id', digest) as { id: number };
  insertPart(db, id, 0, firstPart);
  return id;
}

function insertPart(db: Database, id: number, position: number, bytes: Uint8Array): void {
  // The driver binds an empty array as NULL.
  db.run("INSERT INTO content_parts VALUES (?, ?, coalesce(?, x''))", id, position, bytes);
}

function hold(db: Database, holder: string, id: number): number {
  db.run('INSERT OR IGNORE INTO content_holds VALUES (?, ?)', holder, id);
  return id;
}

async function* inParts(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size < PART_BYTES) continue;
    size = 0;
    yield Buffer.concat(chunks.splice(0));
  }
  if (size > 0) yield Buffer.concat(chunks);
}
