// For asking a server what it is, before a chat completion is sent to it.

const COMPLETIONS = /\/v1\/chat\/completions$/;
const PROBE_MS = 10_000;

/** The address of the server itself, if this one is for its chat completions. */
export const serverRoot = (url: string): string | undefined =>
  COMPLETIONS.test(url) ? url.replace(COMPLETIONS, '') : undefined;

/** A probe has little time, and ends with the request that it precedes. */
export const probeSignal = ({ signal }: RequestInit): AbortSignal =>
  AbortSignal.any([AbortSignal.timeout(PROBE_MS), ...(signal ? [signal] : [])]);
