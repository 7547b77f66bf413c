import { isUtf8 } from 'node:buffer';
import { decodeText } from '#shared/text';

/** Null for bytes that are not UTF-8. */
export const fileText = (bytes: Uint8Array): string | null => (isUtf8(bytes) ? decodeText(bytes) : null);
