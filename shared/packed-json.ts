import { sha256 } from '#sha256';
import { isJsonObject, type Json, parseJson, stringifyJson } from './json';

/**
 * JSON text in which each large part is replaced by a reference to a piece: more such text, named by its digest. Values
 * that have parts in common then share their pieces, as an agent's requests share the conversation so far. Plain JSON
 * text is packed text that has no references.
 */
export type PackedJson = string;

export type SavePiece = (digest: string, text: PackedJson) => void;
export type ReadPiece = (digest: string) => PackedJson;

/** A shorter piece would cost more to refer to and to index than sharing it can save. */
const PIECE_CHARACTERS = 1024;
/** JSON text never holds a raw control character, so a reference cannot be mistaken for data. */
const MARK = '\u0001';
const DIGEST_CHARACTERS = 64;

/** `save` gets each piece before any that refers to it. */
export function packJson(root: Json, save: SavePiece): PackedJson {
  function shorten(text: string): string {
    if (text.length < PIECE_CHARACTERS) return text;
    const digest = sha256(text);
    save(digest, text);
    return MARK + digest;
  }

  // Each piece of a list begins with the one before it, so a list that has only grown keeps all its earlier pieces.
  const list = (parts: string[]): string => parts.reduce((head, part) => shorten(head ? `${head},${part}` : part), '');

  function pack(value: Json): string {
    if (Array.isArray(value)) return `[${list(value.map((item) => pack(item ?? null)))}]`;
    if (!isJsonObject(value)) return shorten(stringifyJson(value));
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    return `{${list(members.map(([key, member]) => `${JSON.stringify(key)}:${pack(member)}`))}}`;
  }

  return pack(root);
}

export function unpackJson(packed: PackedJson, read: ReadPiece): Json {
  let json = '';
  // A stack in place of recursion, since the pieces of a long list refer to one another thousands deep.
  const pending = [packed];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const mark = text.indexOf(MARK);
    json += mark < 0 ? text : text.slice(0, mark);
    if (mark < 0) continue;
    const end = mark + 1 + DIGEST_CHARACTERS;
    pending.push(text.slice(end), read(text.slice(mark + 1, end)));
  }
  return parseJson(json);
}

/** Every piece that these values need, by digest. */
export function piecesOf(values: PackedJson[], read: ReadPiece): Map<string, PackedJson> {
  const pieces = new Map<string, PackedJson>();
  const pending = [...values];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    for (const rest of text.split(MARK).slice(1)) {
      const digest = rest.slice(0, DIGEST_CHARACTERS);
      if (pieces.has(digest)) continue;
      const piece = read(digest);
      pieces.set(digest, piece);
      pending.push(piece);
    }
  }
  return pieces;
}
