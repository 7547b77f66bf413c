export { AbortController, AbortSignal } from './abort';
export { CustomEvent, Event, EventTarget } from './event-target';
export { DOMException } from './exception';
