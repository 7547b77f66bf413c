import type { Json } from '#shared/json';
import { bridge } from './bridge';
import { currentScope, type Scope } from './scope';
import { surroundings } from './surroundings';

// Each scope has a stream of its own, so a step that a resume skips shifts no other scope's numbers.

interface Stream {
  draws: number;
  /** Drawn ahead, since crossing the bridge for each number would be slow. */
  words: Uint32Array;
  used: number;
  /** How many calls of each name have taken a stream from this one. */
  branches: Map<string, number>;
}

const WORDS_AHEAD = 1024;
const NAME_BYTES = 16;
const streams = new WeakMap<Scope, Stream>();

function currentStream(): Stream {
  const scope = currentScope();
  const stream = streams.get(scope) ?? { draws: 0, words: new Uint32Array(), used: 0, branches: new Map() };
  streams.set(scope, stream);
  return stream;
}

const draw = (stream: Stream, length: number): ArrayBuffer =>
  bridge.random(JSON.stringify([surroundings().seed, currentScope().stream, stream.draws++]), length);

/** What the streams of a call's functions start with. Unlike its key, it stays when another call is put before it. */
export function branchFor(key: string, call: string, subject: Json | undefined): string {
  if (!surroundings().seedsByName) return key;
  const { branches } = currentStream();
  const known = JSON.stringify([currentScope().stream, call, typeof subject === 'string' ? subject : '']);
  // A digest, since a prompt can be long.
  const name = new Uint32Array(bridge.random(known, NAME_BYTES)).join();
  const occurrence = (branches.get(name) ?? 0) + 1;
  branches.set(name, occurrence);
  return `${name}#${occurrence}`;
}

export const randomBytes = (length: number): Uint8Array<ArrayBuffer> => new Uint8Array(draw(currentStream(), length));

/** Stands in for `Math.random`: 53 bits, from two words. */
export function random(): number {
  const stream = currentStream();
  if (stream.used === stream.words.length) {
    stream.words = new Uint32Array(draw(stream, WORDS_AHEAD * Uint32Array.BYTES_PER_ELEMENT));
    stream.used = 0;
  }
  const high = stream.words[stream.used++] as number;
  const low = stream.words[stream.used++] as number;
  return ((high >>> 11) * 2 ** 32 + low) / 2 ** 53;
}
