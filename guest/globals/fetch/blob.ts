import type { ReadableStream } from 'web-streams-polyfill';
import { joinBytes } from '#shared/join-bytes';
import { type Bytes, copyBytes, fromUtf8, isBinary, toBytes } from '../bytes';
import { SHOWN, tag, wellFormed } from '../conventions';

export type Stream = ReadableStream<Uint8Array>;

export function streamOf(bytes: Bytes): Stream {
  const streams = require<typeof import('../streams')>('../streams');
  return streams.ReadableStream.from(bytes.length > 0 ? [bytes.slice()] : []);
}

/** A blob's own bytes, which must not be changed. */
export let bytesOfBlob: (blob: Blob) => Bytes;

export class Blob {
  #bytes: Bytes;
  #type: string;

  static {
    bytesOfBlob = (blob) => blob.#bytes;
  }

  constructor(parts: Iterable<unknown> = [], options?: BlobPropertyBag) {
    if (typeof parts !== 'object' || !(Symbol.iterator in parts) || isBinary(parts)) {
      throw new TypeError('A Blob or a File is made from a list of parts, such as [text] or [bytes].');
    }
    this.#bytes = joinBytes(
      Array.from(parts, (part) => {
        if (part instanceof Blob) return part.#bytes;
        return isBinary(part) ? copyBytes(part, 'Blob') : toBytes(`${part}`);
      }),
    );
    const type = `${options?.type ?? ''}`;
    this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
  }

  get size(): number {
    return this.#bytes.length;
  }

  get type(): string {
    return this.#type;
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async text(): Promise<string> {
    return fromUtf8(this.#bytes);
  }

  async bytes(): Promise<Bytes> {
    return this.#bytes.slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return this.#bytes.buffer.slice(0);
  }

  stream(): Stream {
    return streamOf(this.#bytes);
  }

  [SHOWN](): object {
    return { size: this.size, type: this.type };
  }
}

export class File extends Blob {
  #name: string;
  #lastModified: number;

  constructor(parts: Iterable<unknown>, name: string, options?: FilePropertyBag) {
    if (name === undefined) throw new TypeError('A File needs a name: new File(parts, name).');
    super(parts, options);
    this.#name = wellFormed(name);
    this.#lastModified = Number(options?.lastModified ?? Date.now());
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  override [SHOWN](): object {
    return { name: this.name, ...super[SHOWN]() };
  }
}

tag({ Blob, File });
