// The built command on a company's network. Its HTTP client and its decoders are bundled, and loaded on demand.
import { gzipSync } from 'node:zlib';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from './cli';
import { tempFolder } from './files';
import { notesServer } from './mcp-server.mjs';
import { startMockProvider } from './mock-provider';
import { startMockSearch } from './mock-search';
import { internet } from './network';
import { loopbackServer, toolBench } from './tools';
import { colossusFile, step } from './workflows';

const login = 'me:pass/word-42';

test('a run reaches its model, a search and a page', async () => {
  const [model, search] = [await startMockProvider(['Hello.']), await startMockSearch()];
  onTestFinished(model.close);
  onTestFinished(search.close);
  const gbk = gzipSync(Buffer.from('<meta charset="gbk"><p>\xc4\xe3\xba\xc3', 'latin1'));
  const page = await loopbackServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' }).end(gbk),
  );
  const { origin, pathname } = new URL(model.url());
  const network = await internet({ 'models.test': origin, 'search.test': search.origin }, { login });
  search.faults.push([200, { results: [{ title: 'Tides', url: 'https://example.com' }] }]);
  const env = {
    ...network.env,
    HTTP_PROXY: `socks5://me:pass%2Fword-42@${await network.socks()}`,
    REPERTOIRE_LOCAL_URL: `https://models.test${pathname}`,
    REPERTOIRE_MODEL: 'local/mock',
    SEARXNG_URL: 'http://search.test',
  };
  const steps = [
    { id: 'ask', type: 'agent', prompt: 'Hi' },
    step.tool('look', 'web_search', { query: 'tides' }),
    step.tool('read', 'web_fetch', { url: page.origin }),
  ];
  const cwd = tempFolder({
    'a.yaml': colossusFile(steps, { capabilities: ['web_search', 'web_fetch'] }),
  });
  const options = { home: tempFolder(), cwd, env };

  const waiting = await runCli(['run', 'a.yaml', '--allow', 'network', '--json'], options);
  const { json } = await runCli(['runs', 'answer', waiting.json.run_id, 'once', '--json'], options);
  expect(json.output).toMatchObject({
    ask: { text: expect.stringContaining('Hello.') },
    look: { text: expect.stringContaining('1. Tides') },
    read: { text: '你好' },
  });
  expect([...new Set(network.seen)]).toEqual(['CONNECT models.test:443', 'SOCKS search.test:80']);
});

test("an MCP server is reached through the proxy, and the proxy's password is masked", async () => {
  const { origin } = await loopbackServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await notesServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  const { env } = await internet({ 'mcp.test': origin }, { login });
  const { tools } = toolBench({}, { env }).host;
  const server = { name: 'notes', transport: 'http', url: 'https://mcp.test/mcp' };
  expect(await tools.addServer({ server })).not.toEqual([]);
  expect(tools.redact(`${env.HTTPS_PROXY} ${login}`)).not.toContain('word-42');
});
