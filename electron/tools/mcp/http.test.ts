import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { processOf, task } from '#test/programs';
import { runOf } from '#test/runs';
import { loopbackServer, toolBench } from '#test/tools';

const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const event = (id, text) =>
  `data: ${JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } })}\n\n`;

/** A server that keeps sessions, as the protocol describes them. `onCall` answers its one tool. */
async function remote(onCall, onResume = (response) => response.writeHead(405).end()) {
  const state = { sessions: new Set(), begun: 0, calls: 0 };
  const { origin } = await loopbackServer(async (request, response) => {
    const session = request.headers['mcp-session-id'];
    if (session && !state.sessions.has(session)) return response.writeHead(404).end('Session not found');
    if (request.method === 'DELETE') return response.end(void state.sessions.delete(session));
    if (request.method === 'GET')
      return request.headers['last-event-id'] ? onResume(response) : response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const answer = (result, headers) =>
      response
        .writeHead(200, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/list') return answer({ tools: [{ name: 'go', inputSchema: { type: 'object' } }] });
    if (method === 'tools/call') return onCall(response, id, ++state.calls);
    state.sessions.add(`s${++state.begun}`);
    const about = {
      protocolVersion: params.protocolVersion,
      capabilities: {},
      serverInfo: { name: 'far', version: '1' },
    };
    answer(about, { 'mcp-session-id': `s${state.begun}` });
  });
  const { host, call, failure } = toolBench();
  await host.tools.addServer({ server: { name: 'far', transport: 'http', url: origin } });
  return { host, state, go: () => call('mcp__far__go'), fail: () => failure('mcp__far__go') };
}

test('a session that expires between calls is begun again, and is ended at the close', async () => {
  const { host, state, go } = await remote((response, id) => stream(response).end(event(id, 'Done')));
  state.sessions.clear();
  expect([await go(), state.calls, state.begun]).toEqual(['Done', 1, 2]);
  await host.tools.close();
  expect(state.sessions.size).toBe(0);
});

test('a call under way outlives the connection that it was sent on', async () => {
  let finish = () => {};
  const { state, go } = await remote((response, id, number) => {
    if (number === 1) finish = () => stream(response).end(event(id, 'Slow'));
    else stream(response).end(event(id, 'Quick'));
  });
  const slow = go();
  await expect.poll(() => state.calls).toBe(1);
  state.sessions.clear();
  expect(await go()).toBe('Quick');
  finish();
  expect(await slow).toBe('Slow');
});

test.each([
  [401, 'mcp_failed'],
  [429, 'mcp_failed'],
  ...[303, 400, 404, 408, 409, 422, 499, 504].map((status) => [status, 'unknown_outcome']),
])('the status %i is %s, and the call is not sent again', async (status, code) => {
  const { state, fail } = await remote((response) => response.writeHead(status).end('<h1>No</h1>'));
  expect(await fail()).toMatchObject({
    code,
    message: expect.stringContaining(`status ${status}`),
    trace: '<h1>No</h1>',
  });
  expect(state.calls).toBe(1);
});

test('a retry policy does not repeat a call whose session ended under it', async () => {
  const { host, state } = await remote((response) => {
    state.sessions.clear();
    response.writeHead(404).end();
  });
  const program = processOf('a', [task('go', 'tool:mcp__far__go', {}, { retryPolicy: { maximumAttempts: 3 } })]);
  const { status, waits } = await runOf(host, program, { allow: ['network'] });
  expect([status, state.calls]).toEqual(['uncertain', 1]);
  expect(waits[0].reason).toContain('ended the session');
});

test.each([
  ['ends', (response) => stream(response).end(': ping\n\n')],
  ['breaks', (response) => stream(response).write('data: {"jsonrpc"', () => response.destroy())],
  ['cannot be resumed', (response) => stream(response).end('id: 1\nretry: 1\ndata:\n\n')],
])('a stream that %s without its reply is in doubt at once', async (_, onCall) => {
  const { fail } = await remote(onCall, (response) => response.writeHead(503).end());
  expect(await fail()).toMatchObject({
    code: 'unknown_outcome',
    message: expect.stringContaining('connection was lost'),
  });
});

test('a stream that can be resumed gives its reply', async () => {
  let asked = 0;
  const { go } = await remote(
    (response, id) => {
      asked = id;
      stream(response).end('id: 1\nretry: 20\ndata:\n\n');
    },
    (response) => stream(response).end(event(asked, 'Late')),
  );
  expect(await go()).toBe('Late');
});

test('a reply past the limit is a known outcome', async () => {
  const { fail } = await remote((response, id) => stream(response).end(event(id, 'x'.repeat(64 * 2 ** 20))));
  expect(await fail()).toMatchObject({ code: 'mcp_unreadable', message: expect.stringContaining('limit of 64 MiB') });
});
