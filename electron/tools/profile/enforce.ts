import pLimit, { type LimitFunction } from 'p-limit';
import { Failure, isFailure } from '#shared/failure';
import { asText } from '#shared/json';
import type { Plan } from '../builtin';
import { tooLarge } from '../size';
import type { ToolOutcome } from '../tool';
import type { Profile } from './profile';

/** Running out of time proves nothing about an effect, so only one that is safe to repeat simply fails. */
export async function withinTime<Result>(
  { timeoutMs, repeatable }: { timeoutMs: number; repeatable: boolean },
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  try {
    return await work(AbortSignal.any([signal, deadline.signal]));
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
