import { type FailureRecord, toFailureRecord } from '#shared/failure';
import type { Ending } from './records';

/** How a spell of driving comes out. An interrupted run can be driven again; its `error` says what stopped it. */
export type Conclusion = Ending | { status: 'interrupted'; error?: FailureRecord };

export const CANCELLED: Ending = { status: 'cancelled' };

/** A program that cancels itself gives its reason as data, and that is worth keeping. */
export function endingByError(cause: unknown): Ending {
  const error = toFailureRecord(cause);
  if (error.code !== 'cancelled') return { status: 'failed', error };
  return error.data === undefined ? CANCELLED : { status: 'cancelled', error };
}

export const interruptedBy = (cause: unknown): Conclusion => ({ status: 'interrupted', error: toFailureRecord(cause) });

/**
 * A cancelled run ends as cancelled whatever its driver says, unless its compensation failed. One whose host merely
 * quits is left for the next host, which carries the cancel through.
 */
export function concludeCancelled(own: Conclusion, compensated: boolean): Conclusion {
  const stands = own.status === 'interrupted' ? own.error === undefined : own.status === 'failed' && compensated;
  return stands ? own : CANCELLED;
}
