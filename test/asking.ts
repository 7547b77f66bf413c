import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { ModelRequest } from '#shared/agents/request';
import type { Host } from '../electron/host';
import type { Progress } from '../electron/models/complete';

/** One request to the default model, outside any run. */
export const ask = (host: Host, request: Partial<ModelRequest> = {}, progress: Partial<Progress> = {}) =>
  host.models.complete(
    { messages: [{ role: 'user', content: 'Hello' }], ...request },
    { signal: new AbortController().signal, onText() {}, ...progress },
  );

/** The origin of a loopback server that closes when the test ends, for answers that no mock would give. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
