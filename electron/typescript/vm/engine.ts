import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSRuntime,
} from 'quickjs-emscripten-core';
import { PROGRAM_LIMITS } from '#shared/formats/typescript/limits';

const PAGE_BYTES = 65_536;
/** The least that this build of QuickJS takes. Pages that it never touches cost nothing. */
const FIRST_PAGES = 256;
const MOST_PAGES = PROGRAM_LIMITS.memoryBytes / PAGE_BYTES;
/** Opened once the limit is reached, since saying where the program was takes memory too. */
const RESERVE_PAGES = MOST_PAGES / 16;
/** QuickJS asks for more than it needs, and then twice for less. */
const TRIES_TO_GROW = 3;
/** Where a `struct tm` keeps its offset from UTC, which is all that QuickJS reads of it. */
const TM_GMTOFF = 36;
const FIRST_GC_THRESHOLD = 256 * 1024;
const RUNTIME_WORDS = 64;

/** What `Date` asks the machine. */
export interface Clock {
  now(): number;
  offsetAt(time: number): number;
}

/** Remembers that it could not grow, because a program can catch the error that QuickJS makes of that. */
class CappedMemory extends WebAssembly.Memory {
  onGrow?: () => void;
  #refusals = 0;

  constructor() {
    super({ initial: FIRST_PAGES, maximum: MOST_PAGES + RESERVE_PAGES });
  }

  get isExhausted(): boolean {
    return this.#refusals === TRIES_TO_GROW;
  }

  override grow(pages: number): number {
    if (this.isExhausted) return super.grow(pages);
    const fits = this.buffer.byteLength / PAGE_BYTES + pages <= MOST_PAGES;
    this.#refusals++;
    if (!fits) throw new RangeError('The program has reached its limit of memory.');
    const before = super.grow(pages);
    this.#refusals = 0;
    this.onGrow?.();
    return before;
  }
}

export interface Engine {
  context: QuickJSContext;
  memory: CappedMemory;
  /** Has QuickJS free its cycles when it next makes an object. */
  collectSoon(): void;
}

/**
 * In WebAssembly, QuickJS counts its allocations and not their bytes, so a few large values in cycles never make it
 * collect. This build has no call for that, so we find the runtime's threshold by its first value, and lower it.
 */
function collectorOf(runtime: QuickJSRuntime, memory: CappedMemory): () => void {
  const address: number = Reflect.get(runtime, 'rt').value;
  const index = new Uint32Array(memory.buffer, address, RUNTIME_WORDS).indexOf(FIRST_GC_THRESHOLD);
  if (index === -1) throw new Error('This build of QuickJS has no threshold for collecting where we look for it.');
  return () => void new Uint32Array(memory.buffer, address, RUNTIME_WORDS).fill(0, index, index + 1);
}

/** A QuickJS of its own, in a memory of its own. Nothing in it is ever freed: it all goes with that memory. */
export async function createEngine(compiled: WebAssembly.Module, clock: Clock): Promise<Engine> {
  const memory = new CappedMemory();
  // The build's minified names for `emscripten_date_now` and `_localtime_js`. The tests of `Date` hold them.
  const ownTime = {
    p: clock.now,
    m(seconds: bigint, tm: number): void {
      new DataView(memory.buffer).setInt32(tm + TM_GMTOFF, clock.offsetAt(Number(seconds) * 1000) / 1000, true);
    },
  };
  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, {
      wasmMemory: memory,
      emscriptenModule: {
        instantiateWasm(imports, done) {
          const instance = new WebAssembly.Instance(compiled, { a: { ...imports.a, ...ownTime } });
          done(instance);
          return instance.exports;
        },
      },
    }),
  );
  const runtime = quickJs.newRuntime();
  runtime.setMaxStackSize(PROGRAM_LIMITS.stackBytes);
  const collectSoon = collectorOf(runtime, memory);
  memory.onGrow = collectSoon;
  return { context: runtime.newContext(), memory, collectSoon };
}
