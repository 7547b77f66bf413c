// The SDK's client transports, with large numbers disguised inside them and exact on the wire.
import type { ChildProcess } from 'node:child_process';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  type ReadBuffer,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
  serializeMessage,
} from '@modelcontextprotocol/sdk/shared/stdio.js';
import { disguisingResponses, lineDisguiser, revealingRequests, revealText } from '../../base/exact-numbers';
import type { Http } from '../../network';

export const httpTransport = (url: URL, requestInit: RequestInit, http: Http): StreamableHTTPClientTransport =>
  new StreamableHTTPClientTransport(url, { requestInit, fetch: disguisingResponses(revealingRequests(http.fetch)) });

/** The SDK offers no way between itself and the pipes, so this uses two of its private fields. */
export function stdioTransport(server: StdioServerParameters): StdioClientTransport {
  const transport = new StdioClientTransport(server);
  const buffer: ReadBuffer = Reflect.get(transport, '_readBuffer');
  const append = buffer.append.bind(buffer);
  const disguised = lineDisguiser(STDIO_DEFAULT_MAX_BUFFER_SIZE);
  buffer.append = (chunk) => append(disguised(chunk));
  transport.send = async (message) => {
    const child: ChildProcess | undefined = Reflect.get(transport, '_process');
    if (!child?.stdin) throw new Error('Not connected');
    child.stdin.write(revealText(serializeMessage(message)));
  };
  return transport;
}
