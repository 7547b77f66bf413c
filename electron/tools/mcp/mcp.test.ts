import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test } from 'vitest';
import { ROOT } from '#test/environment';
import { loopbackServer, toolBench } from '#test/tools';
import { notesServer } from '../../../test/mcp-server.mjs';

const overStdio = {
  name: 'notes',
  transport: 'stdio',
  command: process.execPath,
  args: [join(ROOT, 'test/mcp-server.mjs'), '--stdio'],
};

async function overHttp() {
  const { origin, requests } = await loopbackServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer notes-token') return response.writeHead(401).end();
    const transport = new StreamableHTTPServerTransport({});
    await notesServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { requests, server: { name: 'notes', transport: 'http', url: `${origin}/mcp` } };
}

test('a stdio server gets its own secrets and no others, and is restarted after a crash', async () => {
  const { host, call, failure } = toolBench({}, { env: { OPENAI_API_KEY: 'sk-for-models-only' } });
  await host.tools.addServer({ server: overStdio, secrets: { NOTES_TOKEN: 'notes-token' } });
  expect(await host.tools.servers()).toEqual([overStdio]);
  expect(host.tools.redact(await call('mcp__notes__whoami'))).toMatch(/^\[redacted\]\S+ undefined$/);
  expect((await failure('mcp__notes__crash')).code).toBe('unknown_outcome');
  expect(await call('mcp_call', { server: 'notes', tool: 'notes.add', arguments: { title: 'a' } })).toBe('Added a');
});

test("an HTTP server's tools join the registry until it is removed", async () => {
  const { server } = await overHttp();
  const { host, call, failure, prepare } = toolBench();
  await expect(host.tools.addServer({ server })).rejects.toThrow('not available');
  expect(await host.tools.servers()).toEqual([]);
  await host.tools.addServer({ server, secrets: { Authorization: 'Bearer notes-token' } });

  const name = 'mcp__notes__notes_add';
  const described = (await call('describe_tools')).find((tool) => tool.name === name);
  expect(described).toMatchObject({
    description: 'Add a note.',
    ability: 'network',
    parameters: { required: ['title'] },
  });
  expect(await prepare(name)).toMatchObject({ need: { ability: 'network' }, repeatable: false });
  expect(await call(name, { title: 'b' })).toBe('Added b');
  expect(await failure('mcp__notes__refuse')).toMatchObject({
    code: 'mcp_failed',
    message: expect.stringContaining('full'),
  });
  expect((await failure('mcp__notes__absent')).code).toBe('unknown_tool');

  await host.tools.removeServer({ name: 'notes' });
  expect((await failure(name)).code).toBe('unknown_tool');
});

test('a server outside the ceiling or the profile is not contacted', async () => {
  const { server, requests } = await overHttp();
  const { host, call, failure, scope, useProfile } = toolBench();
  await host.tools.addServer({ server, secrets: { Authorization: 'Bearer notes-token' } });
  const posts = () => requests.filter(({ method }) => method === 'POST').length;
  const before = posts();
  scope.ceiling = ['read'];
  await call('describe_tools');
  scope.ceiling = ['network'];
  await useProfile({});
  await call('describe_tools');
  expect((await failure('mcp__notes__refuse')).code).toBe('profile_denied');
  expect(posts()).toBe(before);
});

test('a missing command is named with the PATH searched', async () => {
  const { host } = toolBench({}, { env: { PATH: '/usr/bin' } });
  const server = { ...overStdio, command: 'absent-server' };
  await expect(host.tools.addServer({ server })).rejects.toThrow(/absent-server.*PATH searched: \/usr\/bin/);
});

test("a result past the profile's limit is cut, since the tool has run", async () => {
  const { server } = await overHttp();
  const { host, call, useProfile } = toolBench();
  await host.tools.addServer({ server, secrets: { Authorization: 'Bearer notes-token' } });
  await useProfile({ networkDestinations: [new URL(server.url).origin], maxOutputBytes: 1024 });
  expect(await call('mcp__notes__notes_add', { title: 'x'.repeat(2000) })).toMatch(/^Added x+\n\[1494 bytes.*\nx+$/);
});
