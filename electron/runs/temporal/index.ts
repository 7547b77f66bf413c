import type { engines, TemporalServer } from '#shared/contract/engines';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../foundation';
import { openChoice } from './choice';
import { settleServer } from './server';
import type { RunningWorker, WorkerDeps, WorkerSettings } from './worker';

export interface Engines extends Service<typeof engines> {
  /** Resolves once the worker asks the server for work. Stop it before closing the host. */
  startWorker(settings: WorkerSettings): Promise<RunningWorker>;
}

export function createEngines(deps: Foundation & WorkerDeps): Engines {
  const { events } = deps;
  const choice = openChoice(deps);

  async function workersAt(server: TemporalServer, apiKey: string | undefined): Promise<string[]> {
    const link = (await import('./connection')).openLink(server, apiKey);
    return link.workers(server.taskQueue).finally(link.close);
  }

  return {
    async choice() {
      const { engine, server } = choice.read();
      return { engine, server, hasApiKey: server !== undefined && choice.apiKey(server) !== undefined };
    },
    async chooseLocal() {
      choice.choose(undefined);
      events.changed('engines');
    },
    async chooseTemporal({ server: typed, apiKey }) {
      const server = settleServer(typed);
      if (apiKey && !server.tls) throw new Failure('bad_tls', 'An API key is sent only over TLS. Turn TLS on.');
      await workersAt(server, (apiKey ?? choice.apiKey(server)) || undefined);
      if (apiKey !== undefined) await choice.keepApiKey(server, apiKey);
      choice.choose(server);
      events.changed('engines');
    },
    async workers() {
      const server = choice.chosen();
      return server ? workersAt(server, choice.apiKey(server)) : [];
    },
    async startWorker(settings) {
      const server = settleServer(settings.server);
      const apiKey = choice.apiKey(server);
      // A client says more clearly than a worker what is wrong with a server.
      await workersAt(server, apiKey);
      return (await import('./worker')).startWorker(deps, { ...settings, server }, apiKey);
    },
  };
}
