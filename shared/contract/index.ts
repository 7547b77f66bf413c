import type { ContractRouterClient } from '@orpc/contract';
import { author } from './author';
import { authoring } from './authoring';
import { catalog } from './catalog';
import { changes } from './changes';
import { chats } from './chats';
import { connections } from './connections';
import { continuing } from './continuing';
import { drafts } from './drafts';
import { engines } from './engines';
import { evals } from './evals';
import { language } from './language';
import { models } from './models';
import { oauth } from './oauth';
import { outcomes } from './outcomes';
import { recordings } from './recordings';
import { runs } from './runs';
import { sources } from './sources';
import { storage } from './storage';
import { system } from './system';
import { tools } from './tools';
import { transfers } from './transfers';
import { triggers } from './triggers';

/** The one API between the window and the host. An error from it carries a `FailureRecord` as its `data`. */
export const contract = {
  triggers,
  outcomes,
  engines,
  evals,
  author,
  authoring,
  catalog,
  changes,
  chats,
  connections,
  continuing,
  drafts,
  language,
  models,
  oauth,
  recordings,
  runs,
  sources,
  storage,
  system,
  tools,
  transfers,
};

export type Client = ContractRouterClient<typeof contract>;
