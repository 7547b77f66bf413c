// Each wait is the host's `sleep`, so it is journaled and outlasts a restart.

import { type CallSignal, call, crash } from '../core';
import { checkFunction } from './conventions';

type Task = (...args: unknown[]) => void;

/** The timers that are set, each with what withdraws its wait. */
const timers = new Map<number, (() => void) | undefined>();
let lastId = 0;

function start(task: Task, delay: unknown, args: unknown[], repeats: boolean): number {
  checkFunction(task, repeats ? 'setInterval' : 'setTimeout');
  const durationMs = Math.max(0, Math.ceil(Number(delay)) || 0);
  if (durationMs === Infinity) throw new RangeError("A timer's delay must be finite.");
  const id = ++lastId;
  const signal: CallSignal = {
    aborted: false,
    reason: undefined,
    addEventListener: (_, withdraw) => timers.set(id, withdraw),
    removeEventListener: () => timers.has(id) && timers.set(id, undefined),
  };

  async function run(): Promise<void> {
    do {
      await call('sleep', { durationMs }, { signal });
      if (timers.has(id)) task(...args);
    } while (repeats && timers.has(id));
  }

  timers.set(id, undefined);
  run().then(
    () => timers.delete(id),
    // Clearing a timer rejects its wait, with no reason.
    (error) => (error !== undefined || timers.has(id)) && crash(error),
  );
  return id;
}

export const setTimeout = (task: Task, delay?: number, ...args: unknown[]): number => start(task, delay, args, false);

export const setInterval = (task: Task, delay?: number, ...args: unknown[]): number => start(task, delay, args, true);

export function clearTimeout(id?: number): void {
  const withdraw = timers.get(Number(id));
  timers.delete(Number(id));
  withdraw?.();
}

export const clearInterval = clearTimeout;
