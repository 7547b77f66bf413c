import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { catalog } from './001-catalog';
import { runs } from './002-runs';
import { chats } from './003-chats';
import { models } from './004-models';
import { tools } from './005-tools';
import { triggers } from './006-triggers';
import { outcomes } from './007-outcomes';
import { engines } from './008-engines';
import { storage } from './009-storage';
import { content } from './010-content';
import { trust } from './011-trust';
import { authoring } from './012-authoring';
import { chatSearch } from './013-chat-search';
import { inbox } from './014-inbox';
import { windowState } from './015-window';
import { outcomeTypes } from './016-outcome-types';
import { modelPrices } from './017-model-prices';
import { webSearch } from './018-web-search';
import { declaredNetwork } from './019-declared-network';
import { credentialChanges } from './020-credential-changes';
import { authorizedConnections } from './021-authorized-connections';
import { connections } from './022-connections';
import { signIns } from './023-sign-ins';
import { webhookSchemes } from './024-webhook-schemes';
import { imports } from './025-imports';
import { overlappingCalls } from './026-overlapping-calls';
import { files } from './027-files';
import { watches } from './028-watches';
import { reuse } from './029-reuse';
import { changes } from './030-changes';
import { trials } from './031-trials';
import { evals } from './032-evals';
import { spendingCaps } from './033-spending-caps';
import { families } from './034-families';

/** SQL, or a function for what SQL cannot do. */
export type Migration = string | ((connection: DatabaseSyncInstance) => void);

/** Applied in order; `PRAGMA user_version` counts them. A released one never changes: add the next. */
export const MIGRATIONS: readonly Migration[] = [
  catalog,
  runs,
  chats,
  models,
  tools,
  triggers,
  outcomes,
  engines,
  storage,
  content,
  trust,
  authoring,
  chatSearch,
  inbox,
  windowState,
  outcomeTypes,
  modelPrices,
  webSearch,
  declaredNetwork,
  credentialChanges,
  authorizedConnections,
  connections,
  signIns,
  webhookSchemes,
  imports,
  overlappingCalls,
  files,
  watches,
  reuse,
  changes,
  trials,
  evals,
  spendingCaps,
  families,
];
