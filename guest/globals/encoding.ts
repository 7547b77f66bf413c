import { joinBytes } from '#shared/join-bytes';
import { native } from '../core';
import { type Bytes, copyBytes, fromUtf8, toBytes } from './bytes';
import { tag, unsupported } from './conventions';
import { DOMException } from './exception';

export class TextEncoder {
  get encoding(): string {
    return 'utf-8';
  }

  encode(text = ''): Bytes {
    return toBytes(`${text}`);
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    // No character takes less than a byte, and one more shows whether the last is whole.
    const bytes = toBytes(`${text}`.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    while (isContinuation(bytes[written])) written--;
    const fitting = bytes.slice(0, written);
    target.set(fitting);
    return { read: fromUtf8(fitting, true).length, written };
  }
}

const isContinuation = (byte = 0): boolean => byte >> 6 === 0b10;

/** How many bytes at the end may begin a character that the next piece completes. */
function unfinished(bytes: Bytes, encoding: string): number {
  if (encoding === 'utf-8') {
    const count = [1, 2, 3].find((back) => !isContinuation(bytes.at(-back))) ?? 0;
    const needed = Math.clz32(~((bytes.at(-count) ?? 0) << 24));
    return count < needed ? count : 0;
  }
  if (encoding.startsWith('utf-16')) {
    const odd = bytes.length % 2;
    const highByte = bytes.at(-odd - (encoding === 'utf-16le' ? 1 : 2)) ?? 0;
    return odd + (highByte >> 2 === 0b110110 ? 2 : 0);
  }
  if (/^(gb|big5|euc|iso-2022|shift)/.test(encoding)) {
    throw unsupported(`Decoding ${encoding} piece by piece`, 'Join the bytes, and decode them at once.');
  }
  return 0;
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held: Bytes = new Uint8Array();
  #hasBegun = false;

  constructor(label = 'utf-8', options?: TextDecoderOptions) {
    this.encoding = native('encodingNamed', `${label}`);
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: unknown = new Uint8Array(), options?: TextDecodeOptions): string {
    const { encoding, fatal } = this;
    const given = copyBytes(input, 'TextDecoder.decode');
    const bytes = this.#held.length > 0 ? joinBytes([this.#held, given]) : given;
    const end = bytes.length - (options?.stream ? unfinished(bytes, encoding) : 0);
    const ignoreBOM = this.ignoreBOM || this.#hasBegun;
    this.#held = bytes.slice(end);
    this.#hasBegun = Boolean(options?.stream) && (this.#hasBegun || end > 0);
    return native('decodeText', { encoding, fatal, ignoreBOM }, bytes.buffer.slice(0, end));
  }
}

function convert(name: 'atob' | 'btoa', text: unknown, fault: string): string {
  const converted = native<string | null>(name, `${text}`);
  if (converted === null) throw new DOMException(fault, 'InvalidCharacterError');
  return converted;
}

export const atob = (text: string): string => convert('atob', text, 'The text given to atob is not base64.');

export const btoa = (text: string): string =>
  convert('btoa', text, 'btoa takes only Latin-1 characters. Encode other text with TextEncoder first.');

tag({ TextEncoder, TextDecoder });
