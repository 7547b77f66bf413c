import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Endpoint } from '#shared/contract/triggers';
import { Failure, messageOf } from '#shared/failure';
import { WEBHOOK_PATH } from '#shared/webhook-schemes';
import { isAlive } from '../../base/is-alive';
import type { Deps } from '../firing';
import { ingest } from './ingest';

const DEFAULT_BIND = '127.0.0.1:8787';

export interface Listener {
  /** Gives the origin. Rejects when the address is not a loopback one, or is taken. */
  listen(): Promise<string>;
  /** Where a webhook is served, by whichever process of this data folder holds the port. */
  endpoint(id: string): Endpoint;
  close(): Promise<void>;
}

export function createListener(deps: Deps): Listener {
  const { db, env, events } = deps;
  const bind = env.REPERTOIRE_WEBHOOK_BIND || DEFAULT_BIND;
  const deliveries = new Set<Promise<unknown>>();
  let opening: Promise<{ server: Server; origin: string }> | undefined;
  let problem: string | undefined;

  async function open(): NonNullable<typeof opening> {
    const { host, port } = parseBind(bind);
    const { createWebhookServer } = await import('./http');
    const server = createWebhookServer((id, delivery) => {
      const ingesting = ingest(deps, id, delivery).finally(() => deliveries.delete(ingesting));
      deliveries.add(ingesting);
      return ingesting;
    });
    await once(server.listen(port, host.replace(/[[\]]/g, '')), 'listening').catch((error) => {
      const remedy = 'Free it, or set REPERTOIRE_WEBHOOK_BIND to another.';
      throw new Failure('port_taken', `Repertoire cannot listen on ${bind} (${messageOf(error)}). ${remedy}`);
    });
    const origin = `http://${host}:${(server.address() as AddressInfo).port}`;
    try {
      db.run('INSERT OR REPLACE INTO webhook_listeners VALUES (?, ?)', origin, process.pid);
    } catch (error) {
      server.close();
      throw error;
    }
    events.changed('triggers');
    return { server, origin };
  }

  return {
    async listen() {
      opening ??= open().catch((error) => {
        opening = undefined;
        if (problem !== messageOf(error)) events.changed('triggers');
        problem = messageOf(error);
        throw error;
      });
      return (await opening).origin;
    },

    endpoint(id) {
      const live = db
        .all<{ origin: string; pid: number }>('SELECT * FROM webhook_listeners ORDER BY rowid DESC')
        .find(({ pid }) => isAlive(pid));
      const url = `${live?.origin ?? `http://${bind}`}${WEBHOOK_PATH}${id}`;
      return live ? { url, listening: true } : { url, listening: false, problem };
    },

    async close() {
      const opened = await opening?.catch(() => undefined);
      opening = undefined;
      if (!opened) return;
      opened.server.close();
      // Their senders still get an answer.
      await Promise.allSettled(deliveries);
      await nextTurn();
      opened.server.closeAllConnections();
      db.run('DELETE FROM webhook_listeners WHERE origin = ? AND pid = ?', opened.origin, process.pid);
    },
  };
}

function parseBind(bind: string): { host: string; port: number } {
  const [, host, port] = /^(127\.0\.0\.1|localhost|\[::1\]):(\d{1,5})$/.exec(bind) ?? [];
  if (host && Number(port) <= 65_535) return { host: host.replace('localhost', '127.0.0.1'), port: Number(port) };
  throw new Failure(
    'bad_bind',
    `Webhooks listen on loopback only. Give an address like ${DEFAULT_BIND}, not "${bind}".`,
  );
}
