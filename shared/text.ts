const decoder = new TextDecoder('utf-8', { fatal: true });
const encoder = new TextEncoder();

/** Drops a byte-order mark, and throws a TypeError on bytes that are not UTF-8. */
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);

export const encodeText = (text: string): Uint8Array => encoder.encode(text);
