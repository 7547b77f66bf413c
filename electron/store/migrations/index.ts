import { catalog } from './001-catalog';
import { runs } from './002-runs';
import { chats } from './003-chats';
import { models } from './004-models';
import { tools } from './005-tools';

/** Applied in order; `PRAGMA user_version` counts them. A released one never changes: add the next. */
export const MIGRATIONS: readonly string[] = [catalog, runs, chats, models, tools];
