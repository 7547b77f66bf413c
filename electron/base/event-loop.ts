import { setImmediate as nextTurn } from 'node:timers/promises';

let line: Promise<unknown> = Promise.resolve();

/**
 * Resolves in a turn of the event loop that no other caller shares. Awaited before a few milliseconds of synchronous
 * work, it keeps a burst of such work from holding up the window.
 */
export function ownTurn(): Promise<unknown> {
  line = line.then(() => nextTurn());
  return line;
}
