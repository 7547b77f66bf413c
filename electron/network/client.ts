import { Agent, fetch as send } from 'undici';
import { messageOf } from '#shared/failure';
import { Unreachable } from './unreachable';

export interface Client {
  fetch: typeof fetch;
  close(): Promise<void>;
}

export function createClient(): Client {
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  return {
    async fetch(address, init) {
      const url = new URL(String(address));
      try {
        return (await send(url, { ...(init as object), redirect: 'manual', dispatcher })) as unknown as Response;
      } catch (error) {
        init?.signal?.throwIfAborted();
        throw new Unreachable(url.origin, messageOf((error as Error).cause ?? error), false);
      }
    },
    close: () => dispatcher.destroy(),
  };
}
