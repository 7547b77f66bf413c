import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { WebSocket } from 'ws';
import { applyPatches } from '#shared/catalog-patch';
import type { Edition } from '#shared/contract/catalog';
import type { Client } from '#shared/contract/index';
import type { Run, StartRequest } from '#shared/contract/runs';
import { CLI, ENVIRONMENT } from './commands';
import type { ProbeRequest, Vitals } from './probe';
import { scratchFolder } from './scratch';

/** The built app in a process of its own, reached as the window reaches it. */
export interface App {
  home: string;
  url: string;
  client: Client;
  /** Brings a copy of the catalog up to date, as the window does. */
  catalog(options?: { refresh: boolean }): Promise<Edition>;
  /** Resolves with the first answer of `look` that is not false. It looks again whenever the host reports a change. */
  until<Found>(look: () => Promise<Found | false>): Promise<Found>;
  /** Rejects unless the run ends, or waits, with that status. */
  reaches(id: string, status: Run['status']): Promise<Run>;
  complete(request: StartRequest): Promise<Run>;
  probe(request: ProbeRequest): Promise<Vitals>;
  stop(): Promise<void>;
}

export async function startApp(home = scratchFolder(), env: NodeJS.ProcessEnv = {}): Promise<App> {
  const child = fork(CLI, ['serve', '--json'], {
    execArgv: ['--import', new URL('probe.js', import.meta.url).href],
    env: { ...ENVIRONMENT, ...env, REPERTOIRE_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const kill = (): void => void child.kill();
  process.on('exit', kill);
  const [line] = await once(createInterface(child.stdout as Readable), 'line');
  const { url } = JSON.parse(line);
  const websocket = new WebSocket(url.replace('http', 'ws').replace('#', 'rpc?'));
  const client: Client = createORPCClient(new RPCLink({ websocket: websocket as never }));

  let held: Edition | undefined;
  async function catalog(options?: { refresh: boolean }): Promise<Edition> {
    held = await applyPatches(held, await client.catalog.patches({ since: held?.edition, ...options }));
    return held;
  }

  async function until<Found>(look: () => Promise<Found | false>): Promise<Found> {
    for await (const _changes of await client.system.watch()) {
      const found = await look();
      if (found !== false) return found;
    }
    throw new Error('The app stopped.');
  }

  async function reaches(id: string, status: Run['status']): Promise<Run> {
    const run = await until(async () => {
      const run = await client.runs.show({ id });
      return !['queued', 'running'].includes(run.status) && run;
    });
    if (run.status !== status) throw new Error(`${run.program} is ${run.status}. ${run.error?.message ?? ''}`);
    return run;
  }

  return {
    home,
    url,
    client,
    catalog,
    until,
    reaches,
    complete: async (request) => reaches((await client.runs.start(request)).id, 'completed'),
    async probe(request) {
      child.send(request);
      return (await once(child, 'message'))[0];
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await once(child, 'exit');
    },
  };
}

export async function withApp<Result>(
  work: (app: App) => Promise<Result>,
  home?: string,
  env?: NodeJS.ProcessEnv,
): Promise<Result> {
  const app = await startApp(home, env);
  return work(app).finally(app.stop);
}
