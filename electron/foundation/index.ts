import type { Http } from '../network';
import type { Database } from '../store/database';
import type { Events } from './events';
import type { Platform } from './platform';

/** What every feature of the host may build on. Each factory picks the parts that it needs. */
export interface Foundation {
  /** The data folder, as a real path. */
  home: string;
  /** The folder that holds `python/` and `starters/`. */
  resources: string;
  /** Read this and never `process.env`, so that two hosts can live in one process. */
  env: NodeJS.ProcessEnv;
  /** True for the app, the server and the worker, which watch files, fire timers and pick up queued runs. */
  resident: boolean;
  platform: Platform;
  db: Database;
  events: Events;
  /** Every request that leaves the host goes through this. */
  http: Http;
}
