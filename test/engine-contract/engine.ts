import type { Host } from '#host/host';

export type EngineHost = Pick<Host, 'runs' | 'close'>;

/**
 * Makes a host on the engine under test, and closes it when the test ends. A second call with the same `home` must
 * find the runs of the first.
 */
export type OpenHost = (options: { home: string; env?: NodeJS.ProcessEnv }) => EngineHost | Promise<EngineHost>;

/** A host on a new data folder, unless `home` names one. */
export type Open = (options?: { home?: string; env?: NodeJS.ProcessEnv }) => Promise<EngineHost & { home: string }>;
