import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

/** Awaited between small pieces of synchronous work; it lets the event loop turn once a slice is used up. */
export type Pace = () => Promise<void> | undefined;

/** Synchronous file calls are several times faster than their promises, so long walks use them in short slices. */
export function createPace(): Pace {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < SLICE_MS) return undefined;
    return nextTurn().then(() => {
      sliceStart = performance.now();
    });
  };
}
