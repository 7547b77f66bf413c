// All that belongs to the one test that is running. Nothing of it outlasts that test.
import { Failure } from '../core';
import type { StandIn } from './stand-ins';

type Timer = { due: number; fire(): void };

export interface Trial {
  /** Each fails the test, even if the program or the test catches it. */
  problems: Set<unknown>;
  /** What has been started and must be finished. Each is the error that says so. */
  unfinished: Set<Error>;
  /** How many matchers have been called, and what `expect.assertions` and its kin make of that at the end. */
  checks: number;
  judgeChecks?(): Error | undefined;
  standIns: StandIn[];
  /** As a program writes it. */
  lastCall?: string;
  /** Called once everything else waits, which is how an answer comes in a run too. */
  answers: (() => void)[];
  timers: Set<Timer>;
}

let current: Trial | undefined;

export function beginTrial(): Trial {
  current = { problems: new Set(), unfinished: new Set(), checks: 0, standIns: [], answers: [], timers: new Set() };
  return current;
}

export const hasBegun = (): boolean => current !== undefined;

export function trial(user: string): Trial {
  if (current) return current;
  throw new Failure(
    'invalid_test',
    `${user} was used while the files were loading. Use it inside test() or beforeEach().`,
  );
}

export function fail(problem: unknown): never {
  current?.problems.add(problem);
  throw problem;
}

export const nextTurn = (): Promise<void> => new Promise((resolve) => trial('A call').answers.push(resolve));

/** Gives the function that cancels it. */
export function startTimer(durationMs: number, fire: () => void): () => void {
  const { timers } = trial('A timer');
  const timer = { due: Date.now() + durationMs, fire };
  timers.add(timer);
  return () => timers.delete(timer);
}

/** Fails the test with `complaint` unless it waits for the promise, and to its end. */
export function mustAwait<Value>(promise: Promise<Value>, complaint: Error): Promise<Value> {
  const { unfinished } = trial('The program');
  const inner = promise.then((value) => value);
  // A test may start it long before it awaits it.
  inner.catch(() => {});
  unfinished.add(complaint);
  return Object.assign(inner, {
    // biome-ignore lint/suspicious/noThenProperty: this is how awaiting is noticed.
    then: (...handlers: Parameters<typeof promise.then>) =>
      promise.finally(() => unfinished.delete(complaint)).then(...handlers),
  });
}
