const decoder = new TextDecoder('utf-8', { fatal: true });
const encoder = new TextEncoder();

/** Drops a byte-order mark, and throws a TypeError on bytes that are not UTF-8. */
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);

export const encodeText = (text: string): Uint8Array => encoder.encode(text);

/** Shows as escapes the characters that could make text read otherwise than it is: controls, and changes of direction. */
export function revealed(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`;
  });
}
