import { checkLength } from './limits';

type Decoding = { encoding: string; fatal?: boolean; ignoreBOM?: boolean };

export function toBytes({ text, encoding }: { text: string; encoding: 'utf8' | 'base64' }): Uint8Array {
  checkLength(text, 'converted', 'The text to encode');
  return Buffer.from(text, encoding);
}

export function toBase64(_: null, bytes: Uint8Array): string {
  checkLength(bytes, 'converted', 'The body');
  return Buffer.from(bytes).toString('base64');
}

export function encodingNamed(label: string): string {
  checkLength(label, 'settings', "The encoding's name");
  return new TextDecoder(label).encoding;
}

export function decodeText({ encoding, ...options }: Decoding, bytes: Uint8Array): string {
  checkLength(bytes, 'converted', 'The data to decode');
  const decoder = new TextDecoder(encoding, options);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which loses € and curly quotes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** Gives null for a text that cannot be converted. */
const base64By =
  (convert: (text: string) => string) =>
  (text: string): string | null => {
    checkLength(text, 'converted', `The text given to ${convert.name}`);
    try {
      return convert(text);
    } catch {
      return null;
    }
  };

export const atob = base64By(globalThis.atob);
export const btoa = base64By(globalThis.btoa);
