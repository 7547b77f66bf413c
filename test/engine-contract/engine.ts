import type { Host } from '#host/host';

export type EngineHost = Pick<Host, 'runs' | 'continuing' | 'close'>;

/**
 * `workerHome` is the data folder of whatever carries out effects, where that is not the host itself. `blobs` is a
 * folder that the two then share, which files need.
 */
type Options = { home: string; env?: NodeJS.ProcessEnv; workerHome?: string; blobs?: string };

/**
 * Makes a host on the engine under test, and closes it when the test ends. A second call with the same `home` must
 * find the runs of the first.
 */
export type OpenHost = (options: Options) => EngineHost | Promise<EngineHost>;

/** A host on a new data folder, unless `home` names one. */
export type Open = (options?: Partial<Options>) => Promise<EngineHost & { home: string }>;
