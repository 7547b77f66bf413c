import { once } from 'node:events';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { ask, serve } from '#test/asking';
import { testHost } from '#test/host';
import { cappingResponses } from './size-cap';

const WORDS = 'and so on '.repeat(20_000);
const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const call = { index: 0, id: 'c', function: { name: 'look', arguments: WORDS } };

test.each([
  ['text', 200, event({ content: WORDS }), /4,000,000 characters/],
  ['reasoning', 200, event({ reasoning_content: WORDS }), /4,000,000 characters/],
  ['arguments', 200, event({ tool_calls: [call] }), /4,000,000 characters/],
  ['line', 200, `data: ${WORDS}`, /One line .* 16 MiB/],
  ['error', 503, `${WORDS}\n`, /HTTP 503.* 1 MiB/],
])('endless %s is hung up on, and not asked for again', async (_what, status, piece, message) => {
  const connections: Promise<unknown>[] = [];
  const origin = await serve((request, response) => {
    if (request.method === 'GET') return response.writeHead(404).end();
    connections.push(once(response, 'close'));
    return new Readable({
      read() {
        this.push(piece);
      },
    }).pipe(response.writeHead(status));
  });
  const host = testHost({ env: { REPERTOIRE_LOCAL_URL: origin, REPERTOIRE_MODEL: 'local/any' } });

  await expect(ask(host)).rejects.toMatchObject({
    code: 'model_reply_too_large',
    message: expect.stringMatching(message),
  });
  expect(await Promise.all(connections)).toHaveLength(1);
});

test('a stream that says nothing without end is capped too', async () => {
  const comments = Buffer.from(': still here\n'.repeat(100_000));
  const endless = async () => new Response(new ReadableStream({ pull: (output) => output.enqueue(comments) }));
  const { body } = await cappingResponses(endless)('');
  await expect(body?.pipeTo(new WritableStream())).rejects.toThrow(/256 MiB/);
});
