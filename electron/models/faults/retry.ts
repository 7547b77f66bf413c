import { setTimeout as delay } from 'node:timers/promises';
import type { RetryWait } from '#shared/contract/system';
import type { Connection } from '../providers/connections';
import { codeOf, explainFault, isLoading, isOverloaded } from './faults';
import type { Fault } from './read-fault';

const DEFAULT_TIMEOUT_MS = 600_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const AFTER_BREAKING_MS = [500, 2_000];
const FIRST_BUSY_MS = 1_000;
const LONGEST_BUSY_MS = 60_000;

export interface Waiting {
  signal: AbortSignal;
  /** An attempt failed, and the next has to wait. */
  onWait?(wait: RetryWait): void;
  /** The request's own, if it has one. */
  timeoutMs?: number;
}

export const timeAllowed = (timeoutMs = DEFAULT_TIMEOUT_MS): number => Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS);

/** Resolves when it is time for the next attempt, and rejects with the explained fault if there is to be none. */
export type WaitOut = (fault: Fault) => Promise<void>;

/** The request's time begins now. */
export function createWaitOut({ signal, onWait, timeoutMs }: Waiting, connection: Connection, model?: string): WaitOut {
  const deadline = Date.now() + timeAllowed(timeoutMs);
  const pauseAfter = createBackoff();
  return async (fault) => {
    const pause = pauseAfter(fault);
    if (!pause || Date.now() + pause.ms >= deadline) throw explainFault(fault, connection, model);
    onWait?.({ reason: `${connection.provider.label} ${pause.because}`, until: Date.now() + pause.ms });
    await delay(pause.ms, undefined, { signal });
  };
}

/** `because` ends a sentence that begins with the provider's name. */
type Pause = { ms: number; because: string };

/**
 * Decides, fault by fault, how long one request pauses before its next attempt, or that there is none. A busy provider
 * will serve it sooner or later, so there is always a next. One that is down or broken gets three attempts.
 */
export function createBackoff(): (fault: Fault) => Pause | undefined {
  const afterBreaking = [...AFTER_BREAKING_MS];
  let timesBusy = 0;

  function whileBusy({ retryAfterMs }: Fault): number {
    const backoff = Math.min(FIRST_BUSY_MS * 2 ** timesBusy++, LONGEST_BUSY_MS);
    // A server that keeps asking for no wait at all must not be asked in a tight loop.
    if (retryAfterMs !== undefined) return Math.max(retryAfterMs, backoff / 20);
    // Requests that were refused together should not all come back together.
    return backoff * (1 - Math.random() / 4);
  }

  return (fault) => {
    const code = codeOf(fault);
    if (code === 'model_rate_limit') {
      return fault.daily ? undefined : { ms: whileBusy(fault), because: 'is limiting your requests' };
    }
    if (code !== 'model_unavailable' || fault.unreachable?.lasting) return undefined;
    if (isLoading(fault)) return { ms: whileBusy(fault), because: 'is loading the model' };
    if (isOverloaded(fault)) return { ms: whileBusy(fault), because: 'is overloaded' };
    const ms = afterBreaking.shift();
    return ms === undefined ? undefined : { ms: fault.retryAfterMs ?? ms, because: 'did not answer properly' };
  };
}
