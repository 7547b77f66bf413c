export { AbortController, AbortSignal } from './abort';
export { Event, EventTarget } from './event-target';
export { DOMException } from './exception';
