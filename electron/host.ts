import { type Author, createAuthor } from './author';
import { createAgent } from './author/agent';
import { type Catalog, createCatalog } from './catalog';
import { type ChangeLog, createChangeLog } from './changes';
import { type Changes, createChanges } from './changes/undo';
import { type Chats, createChats } from './chat';
import { type Connections, createConnections } from './connections';
import { createEvals, type Evals } from './evals';
import { createFiles, type Files } from './files';
import { createFormats, type Formats } from './formats';
import { createMachine } from './formats/machine';
import { withValidatorThread } from './formats/validator';
import type { Foundation } from './foundation';
import { createEvents, type Events } from './foundation/events';
import type { Platform } from './foundation/platform';
import { createModels, type Models } from './models';
import { createHttp } from './network';
import { createOAuth, type OAuth } from './oauth';
import { createOutcomes, type Outcomes } from './outcomes';
import { type Authoring, createAuthoring } from './publish';
import { editedSource } from './publish/edited-source';
import { createRecordings, type Recordings } from './recordings';
import { createRuns, type Runs } from './runs';
import { type Continuing, createContinuing } from './runs/continuing';
import { createPrograms } from './runs/programs';
import { createEngines, type Engines } from './runs/temporal';
import { runsHere } from './runs/temporal/choice';
import { createSources, type Sources } from './sources';
import { createStorage, type Storage } from './storage';
import { ensureDataFolder, openDataFolder } from './storage/open';
import { openDatabase } from './store/database';
import { createSystem, type System } from './system';
import { createDrafts, type Drafts } from './system/drafts';
import { headlessPlatform } from './system/headless-platform';
import { watchOtherProcesses } from './system/watch';
import { createTools, type Tools } from './tools';
import { createTransfers, type Transfers } from './transfers';
import { createTriggers, type Triggers } from './triggers';
import { createTriggerGrants } from './triggers/grants';
import { createLanguage, type Language } from './typescript/language';

export interface HostOptions extends Pick<Foundation, 'home' | 'resources'> {
  platform?: Platform;
  env?: NodeJS.ProcessEnv;
  resident?: boolean;
  /** Keeps the database in memory. `home` then holds only files, such as published repositories. */
  inMemory?: boolean;
}

/** The whole product without a window. It has one service for each group of the contract. */
export interface Host {
  /** The data folder, as a real path. */
  home: string;
  authoring: Authoring;
  catalog: Catalog;
  changes: Changes;
  chats: Chats;
  connections: Connections;
  continuing: Continuing;
  drafts: Drafts;
  files: Files;
  language: Language;
  models: Models;
  oauth: OAuth;
  changeLog: ChangeLog;
  recordings: Recordings;
  runs: Runs;
  sources: Sources;
  storage: Storage;
  system: System;
  tools: Tools;
  transfers: Transfers;
  author: Author;
  outcomes: Outcomes;
  evals: Evals;
  triggers: Triggers;
  engines: Engines;
  formats: Formats;
  events: Events;
  close(): Promise<void>;
}

export function createHost({ resources, env = process.env, resident = false, ...options }: HostOptions): Host {
  const home = ensureDataFolder(options.home);
  const platform = options.platform ?? headlessPlatform(home);
  const db = options.inMemory ? openDatabase(':memory:') : openDataFolder(home);
  try {
    return assemble({
      home,
      resources,
      env,
      resident,
      platform,
      db,
      events: createEvents(),
      http: createHttp(env, platform),
    });
  } catch (error) {
    // A database that is still open could not be replaced by a restore.
    db.close();
    throw error;
  }
}

function assemble(foundation: Foundation): Host {
  const { db, events, http, resident } = foundation;
  const storage = createStorage(foundation);
  const changeLog = createChangeLog(foundation);
  const files = createFiles(foundation);
  const machine = createMachine(foundation);
  const inPlace = createFormats(machine);
  const formats = resident ? withValidatorThread(inPlace, foundation) : inPlace;
  const models = createModels({ ...foundation, redact: (text): string => tools.redact(text) });
  const oauth = createOAuth(foundation);
  const connections = createConnections({
    ...foundation,
    oauth,
    send: async (...request) => (await import('./tools/http/send')).sendOutsideRun(http)(...request),
  });
  const tools = createTools({ ...foundation, ...machine, oauth, connections, modelKeys: models.secretValues });
  tools.provide({ model_request: models.tool });
  const installation = {
    connections: connections.installed,
    servers: tools.installedServers,
    runsHere: () => runsHere(foundation),
  };
  const catalog = createCatalog({ ...foundation, formats, installation });
  const sources = createSources({ ...foundation, formats, catalog });
  const agent = createAgent(formats);
  const language = createLanguage((program) => editedSource({ ...foundation, formats, catalog }, program));
  const runs = createRuns({
    ...foundation,
    changeLog,
    files,
    formats,
    catalog,
    tools,
    models,
    triggerGrants: createTriggerGrants(foundation),
    builtIns: [agent],
  });
  const changes = createChanges({ ...foundation, changeLog, workOf: runs.folderWorkOf, redact: tools.redact });
  const programs = createPrograms(formats);
  const continuing = createContinuing({ ...foundation, runs, catalog, tools, files, programs, changeLog });
  const recordings = createRecordings({ ...foundation, catalog, continuing, files, formats, programs, runs, tools });
  const authoring = createAuthoring({ ...foundation, formats, catalog, recorded: recordings });
  const chats = createChats({ ...foundation, catalog, runs, models, tools });
  const author = createAuthor({
    ...foundation,
    ...machine,
    agent,
    formats,
    catalog,
    authoring,
    runs,
    models,
    tools,
    connections,
  });
  const outcomes = createOutcomes({ ...foundation, runs, tools });
  const evals = createEvals({ ...foundation, catalog, files, programs, runs, models, tools });
  const triggers = createTriggers({ ...foundation, catalog, files, runs, models, tools, connections });
  const engines = createEngines({ ...foundation, formats, tools, programs });
  const system = createSystem({ ...foundation, ...machine });
  const drafts = createDrafts({ ...foundation, tools });
  const transfers = createTransfers({ ...foundation, files, changes });
  const stopWatching = watchOtherProcesses(db, events);

  async function close(): Promise<void> {
    stopWatching();
    for (const service of [
      triggers,
      evals,
      chats,
      runs,
      changeLog,
      language,
      authoring,
      sources,
      catalog,
      tools,
      oauth,
      storage,
      http,
    ])
      await service.close();
    db.close();
  }

  return {
    home: foundation.home,
    authoring,
    catalog,
    changes,
    chats,
    connections,
    continuing,
    drafts,
    files,
    language,
    models,
    oauth,
    changeLog,
    recordings,
    runs,
    sources,
    storage,
    system,
    tools,
    transfers,
    author,
    outcomes,
    evals,
    triggers,
    engines,
    formats,
    events,
    close,
  };
}
