import { type ClientLink, ORPCError } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { CONNECT_MESSAGE, type ShellBridge } from '#shared/contract/shell';
import { currentToken } from './token';

declare global {
  interface Window {
    /** Present in the desktop app, where the preload provides it. */
    repertoire?: ShellBridge;
  }
}

export type Link = ClientLink<Record<never, never>>;

const NOT_SENT = 'Repertoire is not connected. Try again when it is back.';
const NOT_ANSWERED = 'The connection to Repertoire was lost before it answered. When it is back, check what happened.';

export function openLink(): Link {
  if (window.repertoire) {
    const { port1, port2 } = new MessageChannel();
    window.postMessage(CONNECT_MESSAGE, '*', [port2]);
    port1.start();
    return new PortLink({ port: port1 });
  }
  return socketLink(new WebSocket(`ws://${location.host}/rpc?token=${currentToken()}`));
}

/** Whatever breaks because the socket has closed fails as `not_connected`. */
function socketLink(websocket: WebSocket): Link {
  const link: Link = new SocketLink({ websocket });
  let closed = false;
  let opened = false;
  websocket.addEventListener('open', () => (opened = true));
  websocket.addEventListener('close', () => (closed = true));

  function explained(error: unknown, wasSent: boolean): unknown {
    if (websocket.readyState === WebSocket.OPEN || error instanceof ORPCError) return error;
    const message = wasSent ? NOT_ANSWERED : NOT_SENT;
    return new ORPCError('FAILURE', { message, data: { code: 'not_connected', message } });
  }

  async function* explaining(stream: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    try {
      yield* stream;
    } catch (error) {
      throw explained(error, true);
    }
  }

  return {
    async call(...request) {
      const wasClosed = closed;
      const result = await link.call(...request).catch((error: unknown) => {
        throw explained(error, opened && !wasClosed);
      });
      return Symbol.asyncIterator in Object(result) ? explaining(result as AsyncIterable<unknown>) : result;
    },
  };
}
