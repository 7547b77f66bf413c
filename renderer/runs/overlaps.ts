import type { Step } from '#shared/contract/runs';

/** A note or a reading of the clock takes no time, and a program's `step` lasts as long as the calls inside it. */
const NO_CALL: Step['kind'][] = ['note', 'now', 'step'];

/** The numbers of the steps that began while an earlier one was still open. `steps` are in their order. */
export function overlapping(steps: Step[]): Set<number> {
  const numbers = new Set<number>();
  let busyUntil = 0;
  for (const { number, kind, startedAt, finishedAt = Number.POSITIVE_INFINITY } of steps) {
    if (NO_CALL.includes(kind)) continue;
    if (startedAt < busyUntil) numbers.add(number);
    busyUntil = Math.max(busyUntil, finishedAt);
  }
  return numbers;
}
