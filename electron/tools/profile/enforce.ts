import pLimit, { type LimitFunction } from 'p-limit';
import { Failure, isFailure } from '#shared/failure';
import { asText } from '#shared/json';
import type { Plan } from '../builtin';
import { tooLarge } from '../size';
import type { ToolOutcome } from '../tool';
import type { Profile } from './profile';

/** For each signal that `withinTime` has handed out: stops its clock, and gives the way to start it again. */
const clocks = new WeakMap<AbortSignal, () => () => void>();

/** Running out of time proves nothing about an effect, so only one that is safe to repeat simply fails. */
export async function withinTime<Result>(
  { timeoutMs, repeatable }: { timeoutMs: number; repeatable: boolean },
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const limited = AbortSignal.any([signal, deadline.signal]);
  let due = performance.now() + timeoutMs;
  let timer = setTimeout(() => deadline.abort(), timeoutMs);
  clocks.set(limited, () => {
    clearTimeout(timer);
    const left = Math.max(due - performance.now(), 0);
    return () => {
      due = performance.now() + left;
      timer = setTimeout(() => deadline.abort(), left);
    };
  });
  try {
    return await work(limited);
  } catch (error) {
    if (!deadline.signal.aborted) throw error;
    const trace = isFailure(error) ? error.trace : undefined;
    if (repeatable) throw new Failure('timeout', `It did not finish within ${timeoutMs} ms.`);
    throw new Failure('unknown_outcome', `It was stopped after ${timeoutMs} ms, and may have done its work.`, {
      trace,
    });
  } finally {
    clearTimeout(timer);
  }
}

/** Waits without spending the time of the `withinTime` that `signal` came from, if there is one. */
export function offTheClock<Result>(signal: AbortSignal, wait: () => Promise<Result>): Promise<Result> {
  const restart = clocks.get(signal)?.();
  return wait().finally(restart);
}

export type Limiter = (
  call: { runId: string; profile: Profile; repeatable: boolean },
  run: Plan['run'],
  signal: AbortSignal,
) => Promise<ToolOutcome>;

/** Applies a profile's limits on concurrency, time and output to any tool. */
export function createLimiter(): Limiter {
  const turnsByRun = new Map<string, LimitFunction>();
  return async ({ runId, profile, repeatable }, run, signal) => {
    const { maxConcurrency, maxOutputBytes, timeoutMs } = profile;
    const turns = turnsByRun.get(runId) ?? pLimit(maxConcurrency);
    turnsByRun.set(runId, turns);
    try {
      const outcome = await turns(() => withinTime({ timeoutMs, repeatable }, signal, run));
      // An effect that has happened must not be reported as failed; those tools cut their own output.
      if (repeatable && Buffer.byteLength(asText(outcome.value)) > maxOutputBytes) {
        throw tooLarge('The result', maxOutputBytes);
      }
      return outcome;
    } finally {
      if (turns.activeCount + turns.pendingCount === 0) turnsByRun.delete(runId);
    }
  };
}
