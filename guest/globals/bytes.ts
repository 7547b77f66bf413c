import { native } from '../core';

export type Bytes = Uint8Array<ArrayBuffer>;

export const isBinary = (value: unknown): value is ArrayBuffer | ArrayBufferView =>
  value instanceof ArrayBuffer || ArrayBuffer.isView(value);

export function copyBytes(source: unknown, taker: string): Bytes {
  if (!isBinary(source)) throw new TypeError(`${taker} takes an ArrayBuffer, a typed array or a DataView.`);
  if (source instanceof ArrayBuffer) return new Uint8Array(source.slice(0));
  return new Uint8Array((source.buffer as ArrayBuffer).slice(source.byteOffset, source.byteOffset + source.byteLength));
}

export const toBytes = (text: string, encoding: 'utf8' | 'base64' = 'utf8'): Bytes =>
  new Uint8Array(native<ArrayBuffer>('toBytes', { text, encoding }));

// A native is given a whole buffer, so these take bytes that fill theirs, as all those made above do.

export const toBase64 = (bytes: Bytes): string => native('toBase64', null, bytes.buffer);

export const fromUtf8 = (bytes: Bytes, ignoreBOM = false): string =>
  native('decodeText', { encoding: 'utf-8', ignoreBOM }, bytes.buffer);
