import { X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '#test/files';
import { authority, authorityFile, certificateFor, internet, listening, secured } from '#test/network';
import { loopbackServer } from '#test/tools';
import { createHttp } from './index';

function client(env = {}, system = {}) {
  const http = createHttp(env, system);
  onTestFinished(http.close);
  return {
    ...http,
    text: async (url, init) => (await http.fetch(url, init)).text(),
    failure: (url) => http.fetch(url).then(expect.unreachable, (error) => error),
  };
}

const echo = () =>
  loopbackServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    response.end(`${request.method} ${request.headers.host}${request.url} ${body}`.trim());
  });

/** An address that was just free, so that connecting to it is refused. */
async function nobody() {
  const server = createServer();
  const port = await listening(server);
  server.close();
  return `127.0.0.1:${port}`;
}

describe('a proxy', () => {
  const login = 'CORP\\zoë:p@ss/w#rd 1';

  test.each([false, true])('tunnels HTTPS and is handed plain HTTP, with its login (over TLS: %s)', async (secure) => {
    const site = await echo();
    const { env, seen } = await internet({ 'api.test': site.origin }, { login, secure });
    const { text } = client(env);
    expect(await text('https://api.test/a?b', { method: 'POST', body: 'é' })).toBe('POST api.test/a?b é');
    expect(await text('http://api.test/a?b', { method: 'POST', body: 'é' })).toBe('POST api.test/a?b é');
    expect(seen).toEqual(['CONNECT api.test:443', 'POST http://api.test/a?b']);
    expect(site.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual([undefined, undefined]);
  });

  test('may be SOCKS, which is given the name', async () => {
    const { env, seen, socks } = await internet({ 'api.test': (await echo()).origin }, { login: 'me:s3cret' });
    const address = await socks();
    const through = (credentials) =>
      client({ all_proxy: `socks5h://${credentials}${address}`, SSL_CERT_FILE: env.NODE_EXTRA_CA_CERTS });
    const { text, failure } = through('me:s3cret@');
    expect([await text('https://api.test'), await text('http://api.test')]).toEqual(['GET api.test/', 'GET api.test/']);
    expect(seen).toEqual(['SOCKS api.test:443', 'SOCKS api.test:80']);
    expect((await failure('https://other.test')).message).toContain('answered HostUnreachable');
    expect((await through('me:wrong@').failure('https://api.test')).message).toContain('did not accept the user name');
    expect((await through('').failure('https://api.test')).message).toContain('wants a user name and password');
  });

  test.each(['https', 'http'])('that answers 407 to %s is named, without the password', async (scheme) => {
    const { address } = await internet({ 'api.test': (await echo()).origin }, { login });
    const refusal = (credentials) => client({ ALL_PROXY: credentials + address }).failure(`${scheme}://api.test/x`);
    const start = `Could not reach ${scheme}://api.test: the proxy http://${address} (from ALL_PROXY) answered with 407`;
    expect(await refusal('me:wrong-word@')).toMatchObject({
      code: 'unreachable',
      lasting: true,
      message: `${start}: it did not accept the user name and password. Check them in ALL_PROXY.`,
    });
    expect((await refusal('')).message).toBe(
      `${start}: it wants a user name and password. Set ALL_PROXY to http://user:password@${address}.`,
    );
  });

  test('that is down, hangs up or refuses is told apart from the server', async () => {
    const down = await nobody();
    for (const url of ['https://api.test', 'http://api.test']) {
      expect(await client({ ALL_PROXY: `http://me:s3cret@${down}` }).failure(url)).toMatchObject({
        lasting: false,
        message: `Could not reach ${url}: the proxy http://${down} (from ALL_PROXY) cannot be used: ${down} refused the connection. Check that it is running, or correct ALL_PROXY.`,
      });
    }
    const rude = await listening(createServer((socket) => socket.end()));
    expect((await client({ ALL_PROXY: `127.0.0.1:${rude}` }).failure('https://api.test')).obstacle).toBe('proxy_down');
    const { failure } = client((await internet({})).env);
    expect((await failure('https://api.test:8443')).message).toContain('answered 403 Forbidden. Ask its administrator');
    expect(await failure('https://api.test')).toMatchObject({ obstacle: 'no_connection', lasting: false });
  });

  test('never sees a request to this computer, even when its own address is wrong', async () => {
    const { origin, port } = await echo();
    const { text, failure } = client({ ALL_PROXY: 'ftp://me:s3cret@proxy.test' });
    expect(await text(origin)).toContain('GET');
    expect(await text(`http://localhost:${port}`)).toContain('GET');
    const { message, lasting } = await failure('https://api.test');
    expect([message, lasting]).toEqual([expect.stringContaining('ALL_PROXY is not the URL of a proxy'), true]);
    expect(message).not.toContain('s3cret');
  });

  test("from the system's settings is asked for each time, and one that is down gives way to the next", async () => {
    const { env, address } = await internet({ 'api.test': (await echo()).origin });
    const down = await nobody();
    const resolveProxy = vi
      .fn()
      .mockResolvedValueOnce(`PROXY ${down};PROXY ${address}`)
      .mockResolvedValue(`PROXY ${down}`);
    const { text, failure } = client({ SSL_CERT_FILE: env.NODE_EXTRA_CA_CERTS }, { resolveProxy });
    expect(await text('https://api.test/?key=k', { method: 'POST', body: 'once' })).toBe('POST api.test/?key=k once');
    expect(resolveProxy).toHaveBeenCalledWith('https://api.test/');
    expect((await failure('https://api.test')).message).toContain("(from the system's settings) cannot be used");
  });
});

describe('certificates', () => {
  const site = async (names = ['127.0.0.1'], options = {}) =>
    `https://127.0.0.1:${await secured((await echo()).origin, await certificateFor(names, options))}`;

  test("a company's authority is trusted from a file, however it was saved", async () => {
    const [url, { cert }] = [await site(), await authority()];
    const other = (await certificateFor(['other.test'])).cert;
    const bundle = `\ufeff# Zürich\n${other}\n${cert}\n`.replaceAll('\n', '\r\n');
    for (const content of [cert, bundle, new X509Certificate(cert).raw]) {
      const path = join(tempFolder(), 'our authority.cer');
      writeFileSync(path, content);
      expect(await client({ NODE_EXTRA_CA_CERTS: path }).text(url)).toContain('GET');
    }
  });

  test('one that is refused says why', async () => {
    const url = await site();
    expect(await client().failure(url)).toMatchObject({
      lasting: true,
      message: expect.stringMatching(/certificate of 127.0.0.1 is not trusted .* PEM file in NODE_EXTRA_CA_CERTS\.$/),
    });
    const { failure } = client({ SSL_CERT_FILE: await authorityFile() });
    expect((await failure(await site(['other.test']))).message).toContain('is for another name');
    const past = { notBeforeDate: new Date('2001-01-01'), notAfterDate: new Date('2002-01-01') };
    expect((await failure(await site(undefined, past))).message).toContain('has expired');
    expect((await failure((await echo()).origin.replace('http', 'https'))).message).toContain('does not speak HTTPS');
  });

  test('a file that cannot be read stops only the requests that needed it', async () => {
    const [url, folder] = [await site(), tempFolder({ 'notes.pem': 'Ask IT' })];
    const [missing, notes] = [join(folder, 'ca.pem'), join(folder, 'notes.pem')];
    const { message } = await client({ NODE_EXTRA_CA_CERTS: missing, SSL_CERT_FILE: notes }).failure(url);
    expect(message).toContain(`NODE_EXTRA_CA_CERTS names ${missing}, but it does not exist`);
    expect(message).toContain(`SSL_CERT_FILE names ${notes}, but it is not a file of certificates`);
    expect(await client({ NODE_EXTRA_CA_CERTS: missing, SSL_CERT_FILE: await authorityFile() }).text(url)).toContain(
      'GET',
    );
  });
});

describe('a pinned request', () => {
  test('goes to the address that it is given, and never looks the name up', async () => {
    const { port } = await echo();
    const { fetchPinned } = client();
    const url = new URL(`http://site.test:${port}`);
    expect(await (await fetchPinned(url, ['127.0.0.1'], {})).text()).toBe(`GET site.test:${port}/`);
    await expect(fetchPinned(new URL(`http://localhost:${port}`), [], {})).rejects.toThrow(
      'not a name that can be found',
    );
  });

  test('is not handed to a proxy as plain HTTP', async () => {
    const { env, seen } = await internet({});
    await expect(client(env).fetchPinned(new URL('http://site.test'), ['127.0.0.1'], {})).rejects.toThrow(
      'cannot be held',
    );
    expect(seen).toEqual([]);
  });
});

describe('waiting', () => {
  test("only the caller's signal limits it", async () => {
    // undici keeps its time-outs on a clock of its own, which it lets tests move.
    const { tick } = (await import('undici/lib/util/timers.js')).default;
    const anHourPasses = () => [0, 3_600_000, 0].forEach(tick);
    const responses = [];
    const { origin } = await loopbackServer((_, response) => responses.push(response));
    const { env } = await internet({ 'api.test': origin });
    const { fetch } = client(env);
    const answers = [origin, 'https://api.test', 'http://api.test'].map((url) => fetch(url));
    await expect.poll(() => responses.length).toBe(3);
    anHourPasses();
    for (const response of responses) response.write('late');
    const begun = await Promise.all(answers);
    anHourPasses();
    for (const response of responses) response.end('r');
    expect(await Promise.all(begun.map((answer) => answer.text()))).toEqual(['later', 'later', 'later']);
    await expect(fetch(origin, { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('closing ends it, also at a proxy that never answers', async () => {
    const { origin, requests } = await loopbackServer(() => {});
    const asked = vi.fn();
    const silent = await listening(createServer((socket) => socket.once('data', asked)));
    const { failure, close } = client({ HTTPS_PROXY: `127.0.0.1:${silent}` });
    const failures = Promise.all([failure(origin), failure('https://api.test')]);
    await expect.poll(() => requests.length + asked.mock.calls.length).toBe(2);
    await close();
    expect([...(await failures), await failure(origin)].map(({ code }) => code)).toEqual(Array(3).fill('unreachable'));
  });
});

test('a port that browsers keep for other protocols can be used', async () => {
  const { env, seen } = await internet({});
  expect((await client(env).fetch('http://site.test:10080/a')).status).toBe(503);
  expect(seen).toEqual(['GET http://site.test:10080/a']);
});

test('a redirect is handed back, not followed', async () => {
  const { origin, requests } = await loopbackServer((_, response) => response.writeHead(307, { location: '/b' }).end());
  expect((await client().fetch(origin, { redirect: 'follow' })).status).toBe(307);
  expect(requests).toHaveLength(1);
});

test('the checks say what is in force, without a password', async () => {
  const path = await authorityFile();
  const env = { https_proxy: 'me:s3cret@proxy.test:3128', NO_PROXY: '.corp.test', SSL_CERT_FILE: path };
  expect(await client(env, { resolveProxy: async () => 'SOCKS5 s.test:1080' }).checks()).toMatchObject([
    {
      ok: true,
      detail:
        "HTTPS: http://proxy.test:3128 (from https_proxy); HTTP: socks5://s.test:1080 (from the system's settings); not for .corp.test (from NO_PROXY)",
    },
    { ok: true, detail: expect.stringContaining(`1 in ${path} (from SSL_CERT_FILE)`) },
  ]);
  expect(await client().checks()).toMatchObject([{ ok: true, detail: 'None' }, { ok: true }]);
  expect(await client({ HTTP_PROXY: 'http://', SSL_CERT_FILE: `${path}x` }).checks()).toMatchObject([
    { id: 'proxy', ok: false, detail: expect.stringContaining('HTTP_PROXY is not') },
    { id: 'certificates', ok: false, detail: expect.stringContaining('does not exist') },
  ]);
});
