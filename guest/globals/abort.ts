// `AbortSignal.timeout` is a deadline on the run's clock, and sets a timer only while something listens. Otherwise every
// request with a time limit would leave a wait behind in the journal, and wake the run later for nothing.

import { SHOWN, tag } from './conventions';
import { Event, EventTarget, isHeard, type Listener, type ListenerOptions } from './event-target';
import { DOMException } from './exception';
import { clearTimeout, setTimeout } from './timers';

export const timedOut = (): DOMException =>
  new DOMException('The operation was aborted due to timeout', 'TimeoutError');

let abort: (signal: AbortSignal, reason: unknown) => void;

/** A signal's deadline, and a signal that aborts with it but has none. */
export let splitDeadline: (signal: AbortSignal) => { deadline: number; signal: AbortSignal };

export class AbortSignal extends EventTarget {
  #outcome?: { reason: unknown };
  #deadline = Infinity;
  #timer?: number;
  #followers: AbortSignal[] = [];
  #onabort: ((event: Event) => void) | null = null;

  static {
    abort = (signal, reason) => signal.#abort(reason);
    splitDeadline = (whole) => {
      const signal = AbortSignal.any([whole]);
      const deadline = signal.#deadline;
      signal.#deadline = Infinity;
      return { deadline, signal };
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    signal.#abort(reason);
    return signal;
  }

  static timeout(milliseconds: number): AbortSignal {
    if (!Number.isFinite(milliseconds) || milliseconds < 0) {
      throw new TypeError('AbortSignal.timeout takes a number of milliseconds, 0 or more.');
    }
    const signal = new AbortSignal();
    signal.#deadline = Date.now() + Math.max(1, milliseconds);
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return AbortSignal.abort(source.reason);
      signal.#deadline = Math.min(signal.#deadline, source.#deadline);
      source.#followers.push(signal);
    }
    return signal;
  }

  #abort(reason: unknown = new DOMException('This operation was aborted', 'AbortError')): void {
    if (this.#outcome) return;
    this.#outcome = { reason };
    this.#keepTime();
    this.dispatchEvent(new Event('abort'));
    // A follower has the deadline itself, unless it was split off on purpose.
    const isDeadline = Date.now() >= this.#deadline;
    for (const follower of this.#followers.splice(0)) {
      if (!isDeadline || follower.#deadline < Infinity) follower.#abort(reason);
    }
  }

  #keepTime(): void {
    if (this.#outcome || this.#deadline === Infinity || !isHeard(this, 'abort')) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    } else {
      this.#timer ??= setTimeout(() => this.#abort(timedOut()), this.#deadline - Date.now());
    }
  }

  get aborted(): boolean {
    if (!this.#outcome && Date.now() >= this.#deadline) this.#abort(timedOut());
    return this.#outcome !== undefined;
  }

  get reason(): unknown {
    return this.aborted ? this.#outcome?.reason : undefined;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  get onabort(): ((event: Event) => void) | null {
    return this.#onabort;
  }

  set onabort(listener) {
    this.removeEventListener('abort', this.#onabort);
    this.#onabort = listener;
    this.addEventListener('abort', listener);
  }

  override addEventListener(type: string, listener: Listener | null, options?: ListenerOptions): void {
    super.addEventListener(type, listener, options);
    this.#keepTime();
  }

  override removeEventListener(type: string, listener: Listener | null): void {
    super.removeEventListener(type, listener);
    this.#keepTime();
  }

  [SHOWN](): unknown {
    return { aborted: this.aborted };
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    abort(this.signal, reason);
  }
}

tag({ AbortSignal, AbortController });
