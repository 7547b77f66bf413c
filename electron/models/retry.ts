import { codeOf } from './faults';
import type { Fault } from './read-fault';

const AFTER_BREAKING_MS = [500, 2_000];
const FIRST_BUSY_MS = 1_000;
const LONGEST_BUSY_MS = 60_000;

/** `because` ends a sentence that begins with the provider's name. */
export type Pause = { ms: number; because: string };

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
    if (/loading model/i.test(fault.detail)) return { ms: whileBusy(fault), because: 'is loading the model' };
    if (isOverloaded(fault)) return { ms: whileBusy(fault), because: 'is overloaded' };
    const ms = afterBreaking.shift();
    return ms === undefined ? undefined : { ms: fault.retryAfterMs ?? ms, because: 'did not answer properly' };
  };
}

const isOverloaded = ({ status, detail }: Fault): boolean =>
  status === 503 || status === 529 || /overloaded/i.test(detail);
