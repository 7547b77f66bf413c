import type { Outcome } from '../records';
import { awaitTime, deadline, type OpenCall } from './call';

/**
 * Sleeps that end in the order of their times, or else in that in which they were set. Alarms alone keep no such order:
 * one may ring a moment early, and after a restart all may be overdue together.
 */
export interface Timers {
  sleep(call: OpenCall, durationMs: number): Promise<Outcome>;
}

export function createTimers(): Timers {
  const timers: { until: number; ended: Promise<void> }[] = [];
  let since: number | undefined;

  /** Those that are set in one go count from one moment, so that a pause between two cannot swap them. */
  function now(): number {
    if (since === undefined) void Promise.resolve().then(() => (since = undefined));
    since ??= Date.now();
    return since;
  }

  return {
    async sleep(call, durationMs) {
      const { until = 0 } = call.waitFor({ kind: 'timer', ...deadline(durationMs, now()) });
      let end = (): void => {};
      const timer = { until, ended: new Promise<void>((resolve) => (end = resolve)) };
      timers.splice(timers.findLastIndex((other) => other.until <= until) + 1, 0, timer);
      try {
        const outcome = await awaitTime(call, until);
        while (timers[0] !== timer) await timers[timers.indexOf(timer) - 1]?.ended;
        return outcome;
      } finally {
        timers.splice(timers.indexOf(timer), 1);
        end();
      }
    },
  };
}
