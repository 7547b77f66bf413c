import type { ContractRouterClient } from '@orpc/contract';
import { authoring } from './authoring';
import { catalog } from './catalog';
import { chats } from './chats';
import { models } from './models';
import { runs } from './runs';
import { sources } from './sources';
import { system } from './system';
import { tools } from './tools';

/** The one API between the window and the host. An error from it carries a `FailureRecord` as its `data`. */
export const contract = { authoring, catalog, chats, models, runs, sources, system, tools };

export type Client = ContractRouterClient<typeof contract>;
