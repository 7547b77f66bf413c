import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testHost } from '#test/host';
import { MOCK_KEY, startMockProvider } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import type { Host } from '../../host';

async function unconnected() {
  const mock = await startMockProvider();
  onTestFinished(mock.close);
  const { REPERTOIRE_MODEL: _model, REPERTOIRE_LOCAL_URL: _url, ...env } = mock.env();
  return { mock, env, host: testHost({ env }) };
}

const connected = async (host: Host) => (await host.models.settings()).providers.filter((p) => p.connected);

test.each([
  ['openai', 'gpt-4o'],
  ['anthropic', 'claude-sonnet-4-5'],
  ['google', 'gemini-2.5-flash'],
  ['openrouter', 'anthropic/claude-sonnet-4.5'],
])('%s: a wrong key is not saved, and a right one survives a restart', async (provider, model) => {
  const { host, env } = await unconnected();
  await expect(host.models.connect({ provider, key: 'wrong' })).rejects.toMatchObject({ code: 'model_auth' });
  expect(await connected(host)).toEqual([]);

  expect(await host.models.connect({ provider, key: ` ${MOCK_KEY}\n` })).toContain(model);
  await host.close();
  const again = testHost({ home: host.home, env });
  expect(await connected(again)).toMatchObject([{ id: provider, keySource: 'file' }]);
  expect((await again.models.settings()).defaultModel).toBe(`${provider}/${model}`);
  expect(await again.models.list({ provider })).toContain(model);
});

test('a key is in neither the settings nor the database, and goes with its connection', async () => {
  const { host } = await unconnected();
  await host.models.connect({ provider: 'openai', key: MOCK_KEY });
  expect(JSON.stringify(await host.models.settings())).not.toContain(MOCK_KEY);
  for (const file of readdirSync(host.home).filter((name) => name.startsWith('repertoire.db'))) {
    expect(readFileSync(join(host.home, file)).includes(MOCK_KEY)).toBe(false);
  }
  expect(Object.values(host.models.secretValues())).toEqual([MOCK_KEY]);

  await host.models.disconnect({ provider: 'openai' });
  expect(Object.values(host.models.secretValues())).toEqual([]);
  expect((await host.models.settings()).defaultModel).toBeUndefined();
});

test('a saved key is not sent to a new address', async () => {
  const { host, mock } = await unconnected();
  await host.models.connect({ provider: 'openrouter', key: MOCK_KEY });
  await expect(host.models.connect({ provider: 'openrouter', baseUrl: mock.url() })).rejects.toMatchObject({
    code: 'missing_key',
  });
});

test.each(['anthropic', 'google'] as const)('%s: a key does not follow a redirect', async (provider) => {
  const elsewhere = await startMockProvider(['Heard.']);
  onTestFinished(elsewhere.close);
  const front = createServer((request, response) => {
    response.writeHead(307, { location: new URL(request.url, elsewhere.url()).href }).end();
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  const settings = JSON.stringify(elsewhere.env(provider));
  const { models } = testHost({
    env: JSON.parse(settings.replaceAll(new URL(elsewhere.url()).host, `127.0.0.1:${front.address().port}`)),
  });

  await expect(models.list({ provider })).rejects.toThrow('HTTP 307');
  const options = { signal: new AbortController().signal, onText() {} };
  await expect(models.complete({ messages: [{ role: 'user', content: 'Hello' }] }, options)).rejects.toThrow(
    'HTTP 307',
  );
  expect(elsewhere.requests).toEqual([]);
});

test('a key file that was edited by hand is read, or named without quoting it', async () => {
  const { host } = await unconnected();
  await host.models.connect({ provider: 'openai', key: MOCK_KEY });
  const file = join(host.home, 'secrets.json');
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8')}\r\n`);
  expect(Object.values(host.models.secretValues())).toEqual([MOCK_KEY]);

  writeFileSync(file, '{"a": sk-hush}');
  const failure = await host.models.settings().catch((error) => error);
  expect(failure.message).not.toContain('hush');
  expect(failure).toMatchObject({ code: 'damaged_data', message: expect.stringContaining(file) });
});

test('a server needs no key, and a second provider does not move the default', async () => {
  const { host, mock } = await unconnected();
  expect(await host.models.connect({ provider: 'ollama', baseUrl: `${mock.url()}/` })).toEqual(['mock', 'mock-large']);
  await host.models.setDefault({ model: 'ollama/mock-large' });
  await host.models.connect({ provider: 'openai', key: MOCK_KEY });
  expect((await host.models.settings()).defaultModel).toBe('ollama/mock-large');
  await expect(host.models.setDefault({ model: 'google/x' })).rejects.toThrow(/Connect Google in Settings/);
  await expect(host.models.setDefault({ model: 'mock' })).rejects.toThrow(/must be provider\/name/);
});

/** A server that only lists these models. */
async function serverWith(...names: string[]) {
  const server = createServer((_request, response) => {
    response.end(JSON.stringify({ data: names.map((id) => ({ id })) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

const modelInUse = async (host: Host) => (await host.models.readiness({ named: [] })).defaultModel;

test('a changed server keeps the default only if it has that model', async () => {
  const host = testHost();
  const changeTo = async (...names: string[]) => {
    await host.models.connect({ provider: 'local', baseUrl: await serverWith(...names) });
    return (await host.models.settings()).defaultModel;
  };
  expect(await changeTo('a', 'b')).toBe('local/a');
  expect(await changeTo('c', 'a')).toBe('local/a');
  expect(await changeTo('d', 'e')).toBe('local/d');
  expect(await changeTo()).toBeUndefined();
});

test('so does one that the environment changes', async () => {
  const { home } = testHost();
  const startWith = async (...names: string[]) =>
    testHost({ home, env: { REPERTOIRE_LOCAL_URL: await serverWith(...names) } });
  await (await startWith('a', 'b')).models.setDefault({ model: 'local/b' });
  expect(await modelInUse(await startWith('c', 'b'))).toBe('local/b');
  const changed = await startWith('d');
  expect(await modelInUse(changed)).toBe('local/d');
  expect((await changed.models.settings()).defaultModel).toBeUndefined();
});

test("a server's address alone gives a default, which a second provider does not move", async () => {
  const { host, mock } = await hostWithModel([], { env: { REPERTOIRE_MODEL: '' } });
  expect(await modelInUse(host)).toBe('local/mock');
  await host.models.connect({ provider: 'openai', key: MOCK_KEY });
  await host.models.connect({ provider: 'ollama', baseUrl: mock.url() });
  expect(await modelInUse(host)).toBe('local/mock');
});

test('a server that is not running is named with its address', async () => {
  const { host, mock } = await unconnected();
  await mock.close();
  await expect(host.models.connect({ provider: 'local', baseUrl: mock.url() })).rejects.toThrow(
    `at ${mock.url()}. Check that the server is running`,
  );
});

test.each(['', '  ', 'your_key', 'YOUR-KEY', 'key_here', 'sk-goes-here', 'TODO', 'placeholder'])(
  'the key %j counts as missing',
  async (key) => {
    expect(await connected(testHost({ env: { OPENAI_API_KEY: key } }))).toEqual([]);
  },
);

test('what the environment sets cannot be changed in Settings, and says so', async () => {
  const { host } = await hostWithModel([], { provider: 'openai' });
  expect(await connected(host)).toMatchObject([{ keySource: 'environment', variable: 'OPENAI_API_KEY' }]);
  await expect(host.models.disconnect({ provider: 'openai' })).rejects.toThrow(/OPENAI_API_KEY/);
  await expect(host.models.setDefault({ model: 'openai/gpt-4o-mini' })).rejects.toThrow(/REPERTOIRE_MODEL/);
});

test('readiness is known before a run', async () => {
  const named = [{ name: 'claude-haiku-4-5' }, { provider: 'local', name: 'mock' }];
  expect(await testHost().models.readiness({ named: [] })).toMatchObject({ state: 'no_provider' });
  const { host } = await hostWithModel();
  expect(await host.models.readiness({ named: named.slice(1) })).toEqual({
    state: 'ready',
    defaultModel: 'local/mock',
  });
  expect(await host.models.readiness({ named })).toEqual({
    state: 'offer_default',
    message: expect.stringContaining('Connect Anthropic'),
    missing: [named[0]],
    defaultModel: 'local/mock',
  });
});
