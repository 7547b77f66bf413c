import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { disguisingResponses, revealingRequests } from '../../base/exact-numbers';
import { BROKEN_OFF, inPlaceOfReply, replyLines } from './replies';

const FAREWELL_MS = 1_000;
/** The SDK has no other way to say that it has given up resuming a stream. */
const GAVE_UP = /^Maximum reconnection attempts/;

function bounded(body: ReadableStream<Uint8Array>, onEnd: () => void): ReadableStream<Uint8Array> {
  const lines = replyLines();
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, output) => output.enqueue(Buffer.from(lines(chunk).join(''))),
    flush: (output) => output.enqueue(Buffer.from(lines().join(''))),
  });
  body.pipeTo(writable).then(onEnd, onEnd);
  return readable;
}

/** The SDK's transport, with exact numbers and bounded replies. Alone, it would wait on after a reply's stream broke. */
export function httpTransport(url: URL, headers: Record<string, string>, send: typeof fetch): Transport {
  /** By the id of each request that has no reply yet. A server that numbers its events can send the rest later. */
  const open = new Map<number, { resumable: boolean; broken: boolean }>();

  function giveUp(id: number): void {
    transport.onmessage?.(inPlaceOfReply(id, BROKEN_OFF, 'The connection was lost before it answered.'));
  }

  function streamEnded(id: number): void {
    const request = open.get(id);
    if (request?.resumable) request.broken = true;
    else if (request) giveUp(id);
  }

  const watching: typeof fetch = async (address, init) => {
    const response = await send(address, init);
    if (!response.body) return response;
    const isStream = response.ok && response.headers.get('content-type')?.includes('text/event-stream');
    const sent = isStream && typeof init?.body === 'string' ? JSON.parse(init.body) : undefined;
    // The SDK has read the stream's last event by the next turn of the event loop.
    const onEnd = (): unknown => isJSONRPCRequest(sent) && setImmediate(streamEnded, Number(sent.id));
    return new Response(bounded(response.body, onEnd), response);
  };

  const transport = new StreamableHTTPClientTransport(url, {
    // A redirect would carry the secret headers to another host.
    requestInit: { headers, redirect: 'error' },
    fetch: disguisingResponses(revealingRequests(watching)),
  });
  const [post, close] = [transport.send.bind(transport), transport.close.bind(transport)];

  // The client keeps these two handlers, and calls them before its own.
  transport.onmessage = (message) => 'id' in message && !('method' in message) && open.delete(Number(message.id));
  transport.onerror = ({ message }) => {
    if (GAVE_UP.test(message)) for (const [id, { broken }] of open) if (broken) giveUp(id);
  };
  transport.send = async (message) => {
    if (!isJSONRPCRequest(message)) return post(message);
    const request = { resumable: false, broken: false };
    open.set(Number(message.id), request);
    await post(message, { onresumptiontoken: () => (request.resumable = true) }).catch((error) => {
      open.delete(Number(message.id));
      throw error;
    });
  };
  transport.close = async () => {
    // A server keeps a session until it is told that it has ended.
    const timer = setTimeout(close, FAREWELL_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(timer);
    await close();
  };
  return transport;
}
