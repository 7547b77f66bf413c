import { type CallSignal, crash } from '../core';
import { tag } from './conventions';

export type Listener = ((event: Event) => void) | { handleEvent(event: Event): void };
export type ListenerOptions = boolean | { once?: boolean; signal?: CallSignal };

const stopped = new WeakSet<Event>();

export class Event {
  readonly type: string;
  readonly bubbles: boolean;
  readonly cancelable: boolean;
  readonly timeStamp = performance.now();
  defaultPrevented = false;
  target: EventTarget | null = null;
  currentTarget: EventTarget | null = null;

  constructor(type: string, init?: EventInit) {
    this.type = `${type}`;
    this.bubbles = Boolean(init?.bubbles);
    this.cancelable = Boolean(init?.cancelable);
  }

  preventDefault(): void {
    this.defaultPrevented = this.cancelable;
  }

  /** A target has no parent to pass the event to. */
  stopPropagation(): void {}

  stopImmediatePropagation(): void {
    stopped.add(this);
  }
}

export class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(type: string, init?: CustomEventInit) {
    super(type, init);
    this.detail = init?.detail ?? null;
  }
}

/** Whether anything listens to a target for events of a type. */
export let isHeard: (target: EventTarget, type: string) => boolean;

export class EventTarget {
  /** For each type, its listeners, and whether each is for one event only. */
  #listeners = new Map<string, Map<Listener, boolean>>();

  static {
    isHeard = (target, type) => Boolean(target.#listeners.get(type)?.size);
  }

  addEventListener(type: string, listener: Listener | null, options?: ListenerOptions): void {
    const { once = false, signal } = (typeof options === 'object' && options) || {};
    const listeners = this.#listeners.get(type) ?? new Map();
    if (!listener || signal?.aborted || listeners.has(listener)) return;
    this.#listeners.set(type, listeners.set(listener, once));
    signal?.addEventListener('abort', () => this.removeEventListener(type, listener));
  }

  removeEventListener(type: string, listener: Listener | null): void {
    if (listener) this.#listeners.get(type)?.delete(listener);
  }

  dispatchEvent(event: Event): boolean {
    const listeners = this.#listeners.get(event.type);
    event.target = event.currentTarget = this;
    for (const [listener, once] of [...(listeners ?? [])]) {
      if (stopped.has(event) || !listeners?.has(listener)) continue;
      if (once) this.removeEventListener(event.type, listener);
      try {
        if (typeof listener === 'function') listener.call(this, event);
        else listener.handleEvent(event);
      } catch (error) {
        crash(error);
      }
    }
    stopped.delete(event);
    event.currentTarget = null;
    return !event.defaultPrevented;
  }
}

tag({ CustomEvent, Event, EventTarget });
