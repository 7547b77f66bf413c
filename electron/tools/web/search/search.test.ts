import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli, spawnCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { SEARCH_KEY, startMockSearch } from '#test/mock-search';
import { internet } from '#test/network';
import { onTerminal } from '#test/terminal';
import { toolBench } from '#test/tools';

async function providers() {
  const { origin, faults, close } = await startMockSearch();
  onTestFinished(close);
  const { env } = await internet({ 'api.search.brave.com': origin, 'api.tavily.com': origin });
  const all = { ...env, SEARXNG_URL: `${origin}/`, BRAVE_API_KEY: SEARCH_KEY, TAVILY_API_KEY: `${SEARCH_KEY}\r\n` };
  return { origin, faults, env, all };
}

describe('web_search', () => {
  test('each provider is asked in its own way, and gives the same list', async () => {
    const { call } = toolBench({}, { env: (await providers()).all });
    for (const provider of ['searxng', 'brave', 'tavily']) {
      expect(await call('web_search', { query: 'x & é', num_results: 2, provider })).toBe(
        '1. a\nhttps://example.com/a\nAbout x & é\n\n2. b\nhttps://example.com/b\nAbout x & é',
      );
      expect(await call('web_search', { query: 'nothing', provider })).toBe('');
    }
  });

  test('a refusal names its cause, and no failure passes for an empty list', async () => {
    const { faults, all } = await providers();
    const { failure } = toolBench({}, { env: all });
    const cases = [
      [
        'tavily',
        [432, { detail: { error: `Over the limit for ${SEARCH_KEY}` } }],
        /plan is used up.*limit for \[key\]/,
      ],
      ['tavily', [429, {}, { 'retry-after': '60' }], /limiting your searches/],
      ['brave', [200, { error: 'oops' }], /did not answer with search results/],
      ['brave', [302, '', { location: '/elsewhere' }], /HTTP 302/],
      ['searxng', [403, 'Forbidden'], /Add json to search.formats/],
      ['searxng', [200, '<html>'], /did not answer with search results/],
    ];
    for (const [provider, fault, message] of cases) {
      faults.push(fault);
      expect(await failure('web_search', { query: 'x', provider })).toMatchObject({
        code: 'http_error',
        message: expect.stringMatching(message),
      });
    }
    expect((await failure('web_search', { query: 'x '.repeat(60), provider: 'brave' })).message).toContain('50 words');
  });

  test('nothing found while engines fail is an empty result with a warning, and fails a test', async () => {
    const { faults, all } = await providers();
    const { prepare, host } = toolBench({}, { env: all });
    faults.push(...Array(2).fill([200, { results: [], unresponsive_engines: [['google', 'CAPTCHA']] }]));
    const warning = expect.stringContaining('failed (google: CAPTCHA)');
    const call = await prepare('web_search', { query: 'x' });
    expect(await call.run({ signal: new AbortController().signal })).toEqual({
      value: '',
      modelView: { text: warning },
      binding: { warning },
    });
    await expect(host.tools.testSearch({ provider: 'searxng' })).rejects.toThrow('google: CAPTCHA');
  });

  test('a short rate limit is waited out', async () => {
    const { faults, all } = await providers();
    faults.push(...Array(2).fill([429, {}, { 'retry-after': '0' }]));
    expect(await toolBench({}, { env: all }).call('web_search', { query: 'x', provider: 'brave' })).toContain('1. a');
  });

  test('with no provider it leads to Settings, and is not offered to a model', async () => {
    const { failure, call } = toolBench();
    expect(await failure('web_search', { query: 'x' })).toMatchObject({
      code: 'no_search_provider',
      message: expect.stringContaining('Settings → Web search, or set SEARXNG_URL or BRAVE_API_KEY or TAVILY_API_KEY'),
    });
    expect((await call('describe_tools')).map(({ name }) => name)).not.toContain('web_search');
  });
});

describe('in Settings', () => {
  test('only what works is saved, and the key is masked and kept out of the database', async () => {
    const { host, call } = toolBench({}, { env: (await providers()).env });
    const { tools } = host;
    const connect = (provider, entry) => tools.connectSearch({ provider, entry });
    await expect(connect('brave', 'wrong')).rejects.toThrow('Brave Search did not accept the API key');
    await expect(connect('tavily', 'wrong')).rejects.toThrow('Tavily did not accept the API key');
    await expect(connect('tavily', `${SEARCH_KEY}\u200b`)).rejects.toThrow('character that no key has');
    await expect(connect('tavily', '')).rejects.toMatchObject({ code: 'missing_key' });
    await expect(connect('searxng', 'http://me:pw@127.0.0.1')).rejects.toThrow('with no password or query');
    expect([(await tools.searchSettings()).inUse, tools.redact(SEARCH_KEY)]).toEqual([null, SEARCH_KEY]);

    await connect('brave', ` ${SEARCH_KEY}\n`);
    expect(await call('web_search', { query: 'x' })).toContain('1. a');
    expect((await call('describe_tools')).map(({ name }) => name)).toContain('web_search');
    expect(tools.redact(SEARCH_KEY)).toMatch(/^\[redacted\]/);
    expect(JSON.stringify(await tools.searchSettings())).not.toContain(SEARCH_KEY);
    await host.close();
    expect(readFileSync(join(host.home, 'repertoire.db'), 'latin1')).not.toContain(SEARCH_KEY);
  });

  test('a new provider comes into use, another can be chosen, and the environment comes first', async () => {
    const { env, origin } = await providers();
    const { host, prepare } = toolBench({}, { env });
    const { tools, home } = host;
    const inUse = async (of = tools) => (await of.searchSettings()).inUse;
    await tools.connectSearch({ provider: 'brave', entry: SEARCH_KEY });
    await tools.connectSearch({ provider: 'searxng', entry: origin });
    await tools.connectSearch({ provider: 'brave', entry: '' });
    expect((await prepare('web_search', { query: 'x' })).need.resource).toBe(origin);
    await tools.chooseSearch({ provider: 'brave' });
    expect(await inUse()).toBe('brave');

    const other = toolBench({}, { home, env: { ...env, TAVILY_API_KEY: 'wrong-key' } }).host.tools;
    expect(await inUse(other)).toBe('tavily');
    await expect(other.testSearch({ provider: 'tavily' })).rejects.toThrow('Check TAVILY_API_KEY');
    await expect(other.chooseSearch({ provider: 'brave' })).rejects.toMatchObject({ code: 'set_by_environment' });
    await expect(other.disconnectSearch({ provider: 'tavily' })).rejects.toMatchObject({ code: 'set_by_environment' });

    await tools.disconnectSearch({ provider: 'brave' });
    expect(await inUse()).toBe('searxng');
    expect(readFileSync(join(home, 'secrets.json'), 'utf8')).not.toContain(SEARCH_KEY);
  });
});

test('the command line takes a key from stdin or a hidden prompt, and never as an argument', async () => {
  const options = { home: tempFolder(), env: (await providers()).env };
  const set = (...words) => ['settings', 'set', 'web_search', ...words];
  const refused = await runCli(set(SEARCH_KEY), options);
  expect([refused.exit, refused.stderr.includes(SEARCH_KEY)]).toEqual([1, false]);

  const piped = spawnCli(set('tavily', '--json'), options);
  piped.stdin.end(`\ufeff${SEARCH_KEY}\r\n`);
  expect(JSON.parse(await text(piped.stdout))).toEqual({ ok: true, settings: { web_search: 'tavily' } });

  const terminal = onTerminal(set('brave'), options);
  await terminal.type('API key for Brave Search:', `${SEARCH_KEY}\r`);
  expect(await terminal.exit).toBe(0);
  expect(terminal.screen()).toMatch(/^API key for Brave Search: \nweb_search is brave\. Brave Search answers\./);

  expect((await runCli(set('off', '--json'), options)).json.settings).toEqual({ web_search: null });
});
