import { isUtf8 } from 'node:buffer';
import { decodeText } from '#shared/text';

/** Null for bytes that are not UTF-8, or that hold a NUL, as only a binary file does. */
export const fileText = (bytes: Uint8Array): string | null =>
  isUtf8(bytes) && !bytes.includes(0) ? decodeText(bytes) : null;
