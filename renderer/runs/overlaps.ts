import type { Step } from '#shared/contract/runs';

/**
 * A note or a reading of the clock takes no time, a program's `step` lasts as long as the calls inside it, and a timer
 * that lost a race stays open to the end.
 */
const NO_CALL: Step['kind'][] = ['note', 'now', 'step', 'sleep'];

/**
 * The numbers of the steps to join to the one before: calls that began while an earlier one was still open, and
 * whatever stands between them. `steps` are in their order.
 */
export function overlapping(steps: Pick<Step, 'number' | 'kind' | 'startedAt' | 'finishedAt'>[]): Set<number> {
  const numbers = new Set<number>();
  let lastCall = 0;
  let busyUntil = 0;
  for (const { number, kind, startedAt, finishedAt = Number.POSITIVE_INFINITY } of steps) {
    if (NO_CALL.includes(kind)) continue;
    if (startedAt < busyUntil) for (let each = lastCall + 1; each <= number; each++) numbers.add(each);
    lastCall = number;
    busyUntil = Math.max(busyUntil, finishedAt);
  }
  return numbers;
}
