import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { serve } from '.';

async function start() {
  const folder = tempFolder({ 'ui/index.html': '<p>app</p>', 'private.txt': 'private' });
  const server = await serve(testHost(), { ui: `${folder}/ui` });
  onTestFinished(server.close);
  const { port, hash } = new URL(server.url);
  return {
    port,
    token: hash.replace('#token=', ''),
    async request(path, headers) {
      const [response] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
      return response.resume();
    },
    opens: (token, headers) =>
      once(new WebSocket(`ws://127.0.0.1:${port}/rpc?token=${token}`, { headers }), 'open').then(
        () => true,
        () => false,
      ),
  };
}

test('the page comes with a strict policy, and nothing outside its folder is served', async () => {
  const { request } = await start();
  const page = await request('/');
  expect(page.statusCode).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'self'");
  for (const path of ['/../private.txt', '/%2e%2e/private.txt', '/%']) {
    expect((await request(path)).statusCode).toBe(404);
  }
  expect((await request('/', { host: 'rebound.example' })).statusCode).toBe(403);
});

test('the API needs the token, its own host name and its own origin', async () => {
  const { port, token, opens } = await start();
  expect(token.length).toBeGreaterThanOrEqual(43);
  expect(await opens(token, { origin: `http://127.0.0.1:${port}` })).toBe(true);
  expect(await opens('')).toBe(false);
  expect(await opens([...token].reverse().join(''))).toBe(false);
  expect(await opens(token, { origin: 'https://other.example' })).toBe(false);
  expect(await opens(token, { host: `rebound.example:${port}` })).toBe(false);
});

test('a port in use is named', async () => {
  const { port } = await start();
  await expect(serve(testHost(), { ui: tempFolder(), port: Number(port) })).rejects.toThrow(`port ${port}`);
});

test('a data folder is served on the same port each time, or on a free one while that is taken', async () => {
  const host = testHost();
  const portOf = ({ url }) => new URL(url).port;
  const ui = tempFolder();
  const first = await serve(host, { ui });
  const second = await serve(host, { ui });
  expect(portOf(second)).not.toBe(portOf(first));
  await Promise.all([first.close(), second.close()]);

  const again = await serve(host, { ui });
  onTestFinished(again.close);
  expect(portOf(again)).toBe(portOf(first));
  expect(again.url).not.toBe(first.url);
});
