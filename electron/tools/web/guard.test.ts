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

async function behindProxy(options = {}, server = site()) {
  const { origin, requests } = await server;
  const names = ['a.test', 'wiki.test', 'wiki'];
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

  test.each([{ 'a.test': PUBLIC }, {}])('plain HTTP goes as HTTPS, when this computer knows %j', async (names) => {
    resolve(names);
    const { call, isAsked, seen, requests } = await behindProxy();
    expect(await isAsked('http://a.test/once')).toBe(false);
    expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual(['HEAD /']);
    expect(await call('web_fetch', { url: 'http://a.test/?http://a.test/next' })).toBe('a.test');
    expect([...new Set(seen)]).toEqual(['CONNECT a.test:443']);
  });

  test('a site that sends HTTPS back to plain HTTP is asked about', async () => {
    resolve({});
    const back = loopbackServer((_, response) => response.writeHead(301, { location: 'http://a.test' }).end());
    expect(await (await behindProxy({}, back)).isAsked('http://a.test/page')).toBe(true);
  });

  test('HTTPS is not tried for another port, or before the origin is allowed', async () => {
    resolve({});
    const { isAsked, scope, seen } = await behindProxy();
    expect(await isAsked('http://a.test:8080')).toBe(true);
    scope.isGranted = () => false;
    expect([await isAsked('http://a.test'), seen]).toEqual([false, []]);
  });

  test('a proxy that wants a login is reported, and not taken for a site without HTTPS', async () => {
    resolve({});
    const { address } = await internet({}, { login: 'me:s3cret' });
    const { failure, isAsked } = bench({ ALL_PROXY: address });
    expect(await isAsked('http://a.test')).toBe(false);
    expect((await failure('web_fetch', { url: 'http://a.test' })).message).toContain('answered with 407');
  });

  test.each([
    ['a private name', 'https://wiki.test', { 'wiki.test': PRIVATE }],
    ['an intranet name that only the proxy knows', 'https://wiki', {}],
    ['plain HTTP to an intranet name', 'http://wiki', {}],
    ['a site without HTTPS', 'http://wiki.test', { 'wiki.test': PUBLIC }, ['wiki.test']],
    ['a site without HTTPS that only the proxy knows', 'http://wiki.test', {}, ['wiki.test']],
  ])('%s is asked about, and no redirect leads there', async (_, url, names, plainOnly = []) => {
    resolve({ 'a.test': PUBLIC, ...names });
    const { call, failure, isAsked, requests, useProfile } = await behindProxy({ plainOnly });
    expect(await isAsked(url)).toBe(true);
    expect((await failure('web_fetch', { url: `https://a.test/?${url}` })).code).toBe('private_address');
    expect(requests.map(({ headers }) => headers.host)).toEqual(['a.test']);
    expect(await call('web_fetch', { url })).toBe(new URL(url).host);
    await useProfile({ networkDestinations: ['*'] });
    expect((await failure('web_fetch', { url })).code).toBe('profile_denied');
  });
});
