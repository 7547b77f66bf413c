/**
 * The standard globals that a program has beside those of the language, by the part of guest/globals that supplies
 * them. A part is evaluated when one of its names is first used.
 */
export const GLOBALS_BY_PART = {
  clone: ['structuredClone'],
  console: ['console'],
  crypto: ['crypto'],
  encoding: ['TextEncoder', 'TextDecoder', 'atob', 'btoa'],
  events: ['AbortController', 'AbortSignal', 'CustomEvent', 'DOMException', 'Event', 'EventTarget'],
  fetch: ['fetch', 'Request', 'Response', 'Headers', 'FormData', 'Blob', 'File'],
  intl: ['Intl'],
  platform: ['self', 'navigator', 'performance', 'queueMicrotask'],
  streams: ['ReadableStream', 'WritableStream', 'TransformStream', 'TextDecoderStream', 'TextEncoderStream'],
  timers: ['setTimeout', 'setInterval', 'clearTimeout', 'clearInterval'],
  url: ['URL', 'URLSearchParams'],
} as const;

export const SUPPLIED_GLOBALS: readonly string[] = Object.values(GLOBALS_BY_PART).flat();
