import type { Socket } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import { hostOf, portOf } from './addresses';
import type { ProxyServer } from './proxies';
import type { Open } from './sockets';
import { connectorOf, isSocks, loginRefused, openTunnel, proxyHeaders, reachProxy } from './tunnels';
import { Blocked } from './unreachable';
import type { Way } from './ways';

/** undici would give up after 300 s of silence, and a model may think for longer. */
const agentOf = (connect: (target: URL) => Promise<Socket>): Agent =>
  new Agent({ connect: connectorOf(connect), headersTimeout: 0, bodyTimeout: 0 });

/** Plain HTTP is handed to the proxy as a whole request, since most proxies open tunnels only for HTTPS. */
function forwarding(proxy: ProxyServer, open: Open): Dispatcher {
  return agentOf(() => reachProxy(proxy, open)).compose((dispatch) => (request, handler) => {
    const { origin, host } = new URL(String(request.origin));
    const headers = { ...request.headers, ...proxyHeaders(proxy), host };
    return dispatch(
      { ...request, origin: proxy.url.origin, path: origin + request.path, headers: headers as Record<string, string> },
      {
        onRequestStart: (...args) => handler.onRequestStart?.(...args),
        // `fetch` would turn a 407 into an error that says nothing.
        onResponseStart: (controller, status, ...rest) =>
          status === 407
            ? controller.abort(loginRefused(proxy))
            : handler.onResponseStart?.(controller, status, ...rest),
        onResponseData: (...args) => handler.onResponseData?.(...args),
        onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
        onResponseError: (...args) => handler.onResponseError?.(...args),
      },
    );
  });
}

/** What carries requests of this protocol one way. With `addresses`, it is pinned as `Http.fetchPinned` says. */
export function dispatcherFor(way: Way, protocol: string, open: Open, addresses?: string[]): Dispatcher {
  if (!way) return agentOf((target) => open(target, { addresses }));
  const tunnelTo = (target: URL): Promise<Socket> =>
    openTunnel(way, { host: hostOf(target), port: portOf(target) }, open);
  if (protocol === 'https:') return agentOf(async (target) => open(target, { tunnel: await tunnelTo(target) }));
  if (addresses) throw new Blocked('proxy_refusal', 'plain HTTP through a proxy cannot be held to a checked address');
  return isSocks(way) ? agentOf(tunnelTo) : forwarding(way, open);
}
