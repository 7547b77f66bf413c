import { Argument, type Command } from 'commander';
import { Failure } from '#shared/failure';
import { formatTotalCost } from '#shared/format-cost';
import type { Json } from '#shared/json';
import { THEMES } from '#shared/themes';
import type { Host } from '../../host';
import { addExamples } from '../help';
import type { Session } from '../session';
import { table } from '../table';
import { addCapCommands } from './settings/caps';
import { addEngineCommand, engineInUse, setEngine } from './settings/engine';
import { addPriceCommands } from './settings/prices';
import { addProfileCommands } from './settings/profiles';
import { addProviderCommands, setDefaultModel } from './settings/providers';
import { connectSearch, disconnectSearch } from './settings/search';
import { countOf } from './storage';

/** One thing that Settings can change. Null is shown, and typed, as `off`. */
interface Setting {
  description: string;
  get(host: Host): Promise<Json>;
  /** Gives what follows from the new value, in a sentence. */
  set(host: Host, typed: string): Promise<string>;
}

const OFF = 'off';

const SETTINGS = {
  keep_runs_days: {
    description: `days that a run is kept after it ends, or ${OFF} to keep runs for good`,
    get: async ({ storage }) => (await storage.retention()).keepRunsDays,
    async set({ storage }, typed) {
      if (typed !== OFF && !/^\d+$/.test(typed)) {
        throw new Failure('bad_request', `keep_runs_days is a whole number of days, or ${OFF}. "${typed}" is neither.`);
      }
      const keepRunsDays = typed === OFF ? null : Number(typed);
      await storage.setRetention({ keepRunsDays });
      if (keepRunsDays === null) return 'Runs are kept until you delete them.';
      const count = await storage.countExpired({ olderThanDays: keepRunsDays });
      const when = 'The app or a worker deletes older runs every hour, and "repertoire runs prune" does it at once.';
      return `${when} As of now that is ${countOf(count, 'run')}.`;
    },
  },
  monthly_limit_usd: {
    description: `US dollars that models may cost in a month, or ${OFF} for no limit`,
    get: async ({ models }) => (await models.settings()).monthlyLimitUsd,
    async set({ models }, typed) {
      if (typed !== OFF && !/^\d{1,9}(\.\d+)?$/.test(typed)) {
        throw new Failure(
          'bad_request',
          `monthly_limit_usd is an amount such as 12.50, or ${OFF}. "${typed}" is neither.`,
        );
      }
      await models.setLimit({ monthlyLimitUsd: typed === OFF ? null : Number(typed) });
      const { spentThisMonthUsd, unpricedRequests } = await models.settings();
      return `This month so far: ${formatTotalCost(spentThisMonthUsd, unpricedRequests)}.`;
    },
  },
  web_search: {
    description: `brave or tavily, whose key is then asked for; the address of a SearXNG; or ${OFF}`,
    get: async ({ tools }) => (await tools.searchSettings()).inUse,
    set: (host, typed) => (typed === OFF ? disconnectSearch(host) : connectSearch(host, typed)),
  },
  default_model: {
    description: 'provider/name, for chat and for programs that name no model',
    get: async ({ models }) => (await models.settings()).defaultModel ?? null,
    set: setDefaultModel,
  },
  engine: {
    description: "where new runs go: local, or a Temporal server's HOST:PORT",
    get: engineInUse,
    set: setEngine,
  },
  theme: {
    description: `how the app looks: ${THEMES.join(', ')}`,
    get: async ({ system }) => (await system.theme()) ?? 'system',
    async set({ system }, typed) {
      const theme = THEMES.find((each) => each === typed);
      if (!theme) throw new Failure('bad_request', `theme is one of ${THEMES.join(', ')}. "${typed}" is not.`);
      await system.setTheme({ theme });
      return 'It holds for every window on this data folder.';
    },
  },
} satisfies Record<string, Setting>;

type Key = keyof typeof SETTINGS;
const KEYS = Object.keys(SETTINGS) as Key[];

export function addSettingsCommands(program: Command, session: Session): void {
  const group = program.command('settings').description('read and change settings without a window');
  addExamples(
    group,
    'settings get',
    'settings set keep_runs_days 90',
    'settings set keep_runs_days off',
    'settings set web_search brave',
    'settings set default_model ollama/llama3.2',
  );

  async function read(keys: Key[]): Promise<[Key, Json][]> {
    const host = await session.host();
    return Promise.all(keys.map(async (key) => [key, await SETTINGS[key].get(host)]));
  }

  group
    .command('get')
    .description('show one setting, or all')
    .addArgument(new Argument('[key]').choices(KEYS))
    .action(async (only: Key | undefined) => {
      const values = await read(only ? [only] : KEYS);
      const rows = values.map(([key, value]) => {
        const shown = String(value ?? OFF);
        return only ? [shown] : [key, shown, SETTINGS[key].description];
      });
      session.reply({ json: { settings: Object.fromEntries(values) }, text: table(rows) });
    });

  group
    .command('set')
    .description('change a setting')
    .addArgument(new Argument('<key>').choices(KEYS))
    .argument('<value>')
    .action(async (key: Key, typed: string) => {
      const consequence = await SETTINGS[key].set(await session.host(), typed);
      const settings = Object.fromEntries(await read([key]));
      session.reply({ json: { ok: true, settings }, text: `${key} is ${settings[key] ?? OFF}. ${consequence}` });
    });

  for (const add of [addProviderCommands, addPriceCommands, addCapCommands, addEngineCommand, addProfileCommands])
    add(group, session);
}
