import { setImmediate as nextTurn } from 'node:timers/promises';

/** A scan, a view and a reply may each take a slice in one turn. */
const SLICE_MS = 5;
/** Looking at the clock costs more than a cheap step does. */
const STEPS_PER_LOOK = 100;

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

/** A loop of many steps that each take microseconds. */
export async function paced<Item>(items: Iterable<Item>, pace: Pace, step: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    step(item);
    if (++count % STEPS_PER_LOOK === 0) await pace();
  }
}
