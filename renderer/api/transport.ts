import type { ClientLink } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { CONNECT_MESSAGE, type ShellBridge } from '#shared/contract/shell';

declare global {
  interface Window {
    /** Present in the desktop app, where the preload provides it. */
    repertoire?: ShellBridge;
  }
}

export type Link = ClientLink<Record<never, never>>;

const TOKEN_KEY = 'repertoire.token';

export function openLink(): Link {
  if (window.repertoire) {
    const { port1, port2 } = new MessageChannel();
    window.postMessage(CONNECT_MESSAGE, '*', [port2]);
    port1.start();
    return new PortLink({ port: port1 });
  }
  return new SocketLink({ websocket: new WebSocket(`ws://${location.host}/rpc?token=${takeToken()}`) });
}

/** Moves the token out of the address bar, where it would be bookmarked or shared, and keeps it for reloads. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? '';
}
