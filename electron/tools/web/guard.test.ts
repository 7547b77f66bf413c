// Every connection here stays on loopback: the name server is a stand-in, and 127.0.0.1 plays a public address.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { internet } from '#test/network';
import { loopbackServer, toolBench } from '#test/tools';

const PUBLIC = '127.0.0.1';
const PRIVATE = '127.0.0.2';

const lookup = vi.hoisted(() => vi.fn());
vi.mock('node:dns/promises', () => ({ lookup }));
vi.mock('../../network/addresses', async (original) => ({
  ...(await original()),
  isPrivateAddress: (address) => address !== PUBLIC,
}));

function resolve(names) {
  lookup.mockImplementation(async (name) => {
    if (names[name]) return [{ address: names[name], family: 4 }];
    throw Object.assign(new Error('ENOTFOUND'), { code: 'ENOTFOUND', syscall: 'getaddrinfo', hostname: name });
  });
}

beforeEach(() => void lookup.mockReset());

/** Answers with the host that was asked for, or redirects to the URL in the query. */
const site = () =>
  loopbackServer(({ url, headers }, response) => {
    const [, location] = url.split('?');
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end(headers.host);
  });

/** A run with `--allow network`, which covers no private address. */
function bench(env = {}) {
  const tools = toolBench({}, { env, isGranted: ({ exact }) => !exact });
  return { ...tools, isAsked: async (url) => (await tools.prepare('web_fetch', { url })).need.exact === true };
}

async function behindProxy(options = {}) {
  const { origin, requests } = await site();
  const names = ['a.test', 'wiki.test', 'wiki', PUBLIC];
  const { env, seen } = await internet(Object.fromEntries(names.map((name) => [name, origin])), options);
  return { ...bench(env), seen, requests };
}

describe('without a proxy', () => {
  test('the connection goes to the address that was checked', async () => {
    const { port } = await site();
    resolve({ 'a.test': PUBLIC });
    expect(await bench().call('web_fetch', { url: `http://a.test:${port}` })).toBe(`a.test:${port}`);
  });

  test('a name that turns private after consent is not fetched, and is then asked about', async () => {
    const { port, requests } = await site();
    const { prepare, isAsked } = bench();
    const url = `http://a.test:${port}`;
    resolve({ 'a.test': PUBLIC });
    const call = await prepare('web_fetch', { url });
    resolve({ 'a.test': PRIVATE });
    await expect(call.run({ signal: new AbortController().signal })).rejects.toMatchObject({ code: 'private_address' });
    expect([requests, await isAsked(url)]).toEqual([[], true]);
  });

  test('a name that does not exist is unreachable', async () => {
    resolve({});
    expect(await bench().failure('web_fetch', { url: 'http://a.test' })).toMatchObject({
      code: 'unreachable',
      message: 'Could not reach http://a.test: a.test is not a name that can be found.',
    });
  });
});

describe('through a proxy', () => {
  test.each([{ 'a.test': PUBLIC }, {}])('HTTPS goes by name, when this computer knows %j', async (names) => {
    resolve(names);
    const { call, isAsked, seen } = await behindProxy();
    expect(await isAsked('https://a.test')).toBe(false);
    expect(await call('web_fetch', { url: 'https://a.test' })).toBe('a.test');
    expect(seen).toEqual(['CONNECT a.test:443']);
  });

  test('plain HTTP goes through a tunnel to the address that was checked', async () => {
    resolve({ 'a.test': PUBLIC });
    const { call, seen } = await behindProxy({ anyPort: true });
    expect(await call('web_fetch', { url: 'http://a.test' })).toBe('a.test');
    expect(seen).toEqual([`CONNECT ${PUBLIC}:80`]);
  });

  test('where the proxy opens no such tunnel, it gets the name only with consent', async () => {
    resolve({ 'a.test': PUBLIC });
    const { call, failure, isAsked, seen } = await behindProxy();
    const url = 'http://a.test';
    expect((await failure('web_fetch', { url })).message).toContain('since the proxy decides where the name leads');
    expect(await isAsked(url)).toBe(true);
    expect(await call('web_fetch', { url })).toBe('a.test');
    expect(seen).toEqual([`CONNECT ${PUBLIC}:80`, 'GET http://a.test/']);
  });

  test.each([
    ['a private name', 'https://wiki.test', { 'wiki.test': PRIVATE }],
    ['an intranet name that only the proxy knows', 'https://wiki', {}],
    ['plain HTTP to a name that only the proxy knows', 'http://wiki.test', {}],
  ])('%s is asked about, and no redirect leads there', async (_, url, names) => {
    resolve({ 'a.test': PUBLIC, ...names });
    const { call, failure, isAsked, seen, useProfile } = await behindProxy();
    expect(await isAsked(url)).toBe(true);
    expect((await failure('web_fetch', { url: `https://a.test/?${url}` })).code).toBe('private_address');
    expect(seen).toEqual(['CONNECT a.test:443']);
    expect(await call('web_fetch', { url })).toBe(new URL(url).host);
    await useProfile({ networkDestinations: ['*'] });
    expect((await failure('web_fetch', { url })).code).toBe('profile_denied');
  });
});
