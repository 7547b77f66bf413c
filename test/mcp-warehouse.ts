import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { parseJson, stringifyJson } from '#shared/json';
import { PIXEL } from './mcp-server.mjs';

const ORDER = {
  type: 'object',
  properties: {
    item: { type: 'integer' },
    urgent: { type: 'boolean' },
    code: { type: 'string' },
    tags: { type: 'array', items: { type: 'string' } },
    note: { type: 'string' },
  },
  required: ['item'],
};

const TOOLS = [
  { name: 'order', description: 'Order an item from the supplier.', inputSchema: ORDER },
  { name: 'photo', description: 'Take a picture of a shelf.', inputSchema: { type: 'object' } },
  ...Array.from({ length: 130 }, (_, n) => ({ name: `shelf_${n}`, inputSchema: { type: 'object' } })),
];

/** An MCP server with more tools than a provider takes. `calls` are those that it got. */
export async function startWarehouse(photo = PIXEL) {
  const calls: { name: string; arguments: object }[] = [];
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'warehouse', version: '1' },
    }),
    'tools/list': () => ({ tools: TOOLS }),
    'tools/call'({ name, arguments: args }) {
      calls.push({ name, arguments: args });
      const images = name === 'photo' ? [{ type: 'image', mimeType: 'image/png', data: photo }] : [];
      return { content: [{ type: 'text', text: `The ${name} is done.` }, ...images], structuredContent: { ok: true } };
    },
  };
  const http = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = parseJson(await text(request));
    if (id === undefined) return response.writeHead(202).end();
    const result = methods[method](params);
    response.writeHead(200, { 'content-type': 'application/json' }).end(stringifyJson({ jsonrpc: '2.0', id, result }));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  return { calls, server: { name: 'warehouse', transport: 'http', url } as const };
}
