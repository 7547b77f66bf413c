import { ReadableStream, TransformStream, WritableStream } from 'web-streams-polyfill';
import { tag } from './conventions';
import { TextDecoder, TextEncoder } from './encoding';

export { ReadableStream, TransformStream, WritableStream };

export class TextDecoderStream extends TransformStream<BufferSource, string> {
  constructor(label?: string, options?: TextDecoderOptions) {
    const decoder = new TextDecoder(label, options);
    const pass = (text: string, to: { enqueue(text: string): void }): void => void (text && to.enqueue(text));
    super({
      transform: (bytes, next) => pass(decoder.decode(bytes, { stream: true }), next),
      flush: (next) => pass(decoder.decode(), next),
    });
  }
}

export class TextEncoderStream extends TransformStream<string, Uint8Array> {
  constructor() {
    const encoder = new TextEncoder();
    /** The first half of a surrogate pair, whose second half is in the next piece. */
    let held = '';
    super({
      transform(piece, next) {
        const text = `${held}${piece}`;
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        if (text !== held) next.enqueue(encoder.encode(text.slice(0, text.length - held.length)));
      },
      flush: (next) => void (held && next.enqueue(encoder.encode(held))),
    });
  }
}

tag({ TextDecoderStream, TextEncoderStream });
