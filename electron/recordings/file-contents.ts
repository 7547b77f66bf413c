// What a recording keeps of a file, and what it compares.
import type { FileValue } from '#shared/files';
import type { RecordedFile } from '#shared/recordings/recording';
import { encodeText } from '#shared/text';
import { sha256 } from '../base/digest';

type Named = Pick<FileValue, 'name' | 'media_type'>;

/** A longer text is compared by its digest. */
const LONGEST_COMPARED_TEXT = 256 * 1024;

/** Where a PDF says when it was made, and the id that is made from that. */
const DATED_IN_PDF = /\/(CreationDate|ModDate) ?\([^)]*\)|\/ID\s*\[[^\]]*\]|<xmp:\w+Date>[^<]*/g;

/** The parts of a workbook or a document that say when it was made. */
const DATED_PARTS = ['docProps/core.xml', 'meta.xml'];

function textOf(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** All of it, for a file that the program is given. */
export function whole({ name, media_type }: Named, bytes: Uint8Array): RecordedFile {
  const text = textOf(bytes);
  const base64 = (): string =>
    Buffer.from(bytes)
      .toString('base64')
      .replace(/.{76}(?=.)/g, '$&\n');
  return { $file: name, media_type, ...(text === undefined ? { base64: base64() } : { text }) };
}

/** Equal for two files exactly when a test takes them for the same. */
export function compared({ name, media_type }: Named, bytes: Uint8Array): RecordedFile {
  const named = { $file: name, media_type };
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.toString('latin1', 0, 5) === '%PDF-')
    return { ...named, sha256: sha256(buffer.toString('latin1').replace(DATED_IN_PDF, '')) };
  const text = bytes.length > LONGEST_COMPARED_TEXT ? undefined : textOf(bytes);
  if (text !== undefined) return { ...named, text };
  const parts = partsOf(buffer);
  return { ...named, ...(parts ? { parts } : { sha256: sha256(bytes) }) };
}

/** One that is listed with nothing but its name and type is compared by those. */
export const isNameOnly = (file: RecordedFile): boolean => Object.keys(file).length === 2;

/** Nothing for a file that is only compared. */
export function bytesOf({ text, base64 }: RecordedFile): Uint8Array | undefined {
  if (text !== undefined) return encodeText(text);
  return base64 === undefined ? undefined : Buffer.from(base64, 'base64');
}

/** The CRC-32 of each file in a ZIP archive, as its central directory lists them. Nothing for any other bytes. */
function partsOf(bytes: Buffer): Record<string, string> | undefined {
  const end = bytes.lastIndexOf('PK\x05\x06', undefined, 'latin1');
  if (bytes.toString('latin1', 0, 2) !== 'PK' || end === -1 || end + 22 > bytes.length) return undefined;
  const parts: [string, string][] = [];
  for (let at = bytes.readUInt32LE(end + 16), left = bytes.readUInt16LE(end + 10); left > 0; left--) {
    if (at + 46 > end || bytes.toString('latin1', at, at + 4) !== 'PK\x01\x02') return undefined;
    const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
    const crc = bytes.readUInt32LE(at + 16);
    parts.push([bytes.toString('utf8', at + 46, nameEnd), crc.toString(16).padStart(8, '0')]);
    at = nameEnd + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return Object.fromEntries(parts.filter(([name]) => !DATED_PARTS.includes(name)));
}
