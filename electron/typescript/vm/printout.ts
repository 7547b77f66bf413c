import { PROGRAM_LIMITS } from '#shared/formats/typescript/limits';

const { keptBytes, printedBytes, prints } = PROGRAM_LIMITS;
const HEADER_BYTES = 2 * Uint32Array.BYTES_PER_ELEMENT;
const CUT = '[Earlier output left out.]\n';

/** The end of what a program printed. It lies in shared memory, so it costs no messages and outlasts the thread. */
export class Printout {
  /** Bytes, and then prints. */
  readonly #counts: Uint32Array;
  readonly #ring: Uint8Array;

  constructor(readonly memory = new SharedArrayBuffer(HEADER_BYTES + keptBytes)) {
    this.#counts = new Uint32Array(memory, 0, 2);
    this.#ring = new Uint8Array(memory, HEADER_BYTES);
  }

  clear(): void {
    this.#counts.fill(0);
  }

  /** False once the program has printed more than it may. */
  add(text: string): boolean {
    const bytes = Buffer.from(text);
    const [before = 0, count = 0] = this.#counts;
    const total = before + bytes.length;
    const kept = bytes.subarray(-keptBytes);
    const start = (total - kept.length) % keptBytes;
    this.#ring.set(kept.subarray(0, keptBytes - start), start);
    this.#ring.set(kept.subarray(keptBytes - start));
    this.#counts.set([total, count + 1]);
    return total <= printedBytes && count < prints;
  }

  read(): string {
    const [total = 0] = this.#counts;
    if (total <= keptBytes) return Buffer.from(this.#ring.subarray(0, total)).toString();
    const start = total % keptBytes;
    const text = Buffer.concat([this.#ring.subarray(start), this.#ring.subarray(0, start)]).toString();
    // The cut may have gone through a character.
    return CUT + text.replace(/^\uFFFD+/, '');
  }
}
