import { homedir } from 'node:os';
import type { Service } from '#shared/contract/procedure';
import type { system } from '#shared/contract/system';
import type { Theme } from '#shared/themes';
import { version } from '../../package.json';
import type { Foundation } from '../foundation';
import type { Python } from '../python';
import { completeFolder } from './folders';
import { checkGit } from './git-check';
import { batchEvents, rememberWaits } from './watch';

export type System = Service<typeof system>;

export function createSystem(deps: Foundation & { python: Python }): System {
  const { db, home, env, http, platform, events, python } = deps;
  const ongoingWaits = rememberWaits(events);
  return {
    info: async () => ({
      version,
      dataFolder: home,
      homeFolder: homedir(),
      os: process.platform,
      hasFolderDialog: platform.pickFolder !== undefined,
    }),
    doctor: async () =>
      (await Promise.all([python.checks(), python.checkSandbox(), checkGit(env), http.checks()])).flat(),
    theme: async () => db.get<{ theme: Theme | null }>('SELECT theme FROM appearance')?.theme ?? null,
    async setTheme({ theme }) {
      db.run('UPDATE appearance SET theme = ?', theme);
      events.changed('theme');
    },
    pickFolder: async ({ title }) => (await platform.pickFolder?.(title)) ?? null,
    completeFolder: ({ typed }) => completeFolder(typed),
    openLink: ({ url }) => platform.openLink(url),
    backUp: async ({ destination }) => (await import('../backup/create')).createBackup(deps, destination),
    watch: (_input, signal) => batchEvents(events, signal, ongoingWaits()),
  };
}
