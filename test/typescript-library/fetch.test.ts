// `fetch` in real runs, against a server on this machine.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scriptedApi } from '../api';
import { testHost } from '../host';
import { compareWithNode, lines } from '../like-node';
import { connectGitHub } from '../requests';
import { runOf, settle } from '../runs';

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const PAGES = {
  '/bytes': [200, EVERY_BYTE, { 'content-type': 'image/png' }],
  '/packed': [200, gzipSync('é😀'), { 'content-encoding': 'gzip' }],
  '/marked': [200, '\ufeffa,b', { 'content-type': 'text/csv' }],
  '/missing': [404, { message: 'No' }],
  '/empty': [204],
  '/cookies': [200, '', { 'set-cookie': ['a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT', 'b=2'], 'x-many': ['1', '2'] }],
  '/moved': [302, '', { location: '/echo?to=1' }],
  '/other': [303, '', { location: '/echo' }],
  '/kept': [307, '', { location: '/echo' }],
  '/large': [200, '{"id": 9007199254740993, "share": 0.1234567890123456789}'],
  '/latin': [200, Buffer.from('Zoë', 'latin1'), { 'content-type': 'text/plain; charset=iso-8859-1' }],
};

const startServer = () =>
  scriptedApi(({ method, url, headers, body }, response) => {
    if (url === '/broken') response.destroy();
    if (url === '/broken' || url === '/slow') return undefined;
    return PAGES[url] ?? [200, { method, url, type: headers['content-type'], own: headers['x-own'], body: [...body] }];
  });

/** Runs a program, and allows each request to the server, whose address is a private one. */
async function runAllowing(program, host = testHost()) {
  let run = await runOf(host, { 'a.program.ts': program }, { input: {}, allow: ['network'] });
  while (run.waits[0]?.kind === 'consent') {
    run = await settle(host, host.runs.consent({ id: run.id, key: run.waits[0].key, decision: 'run' }));
  }
  return run;
}

const helpersFor = ({ origin }) => `
  const get = (path, init) => fetch('${origin}' + path, init);
  const send = (body, more) => get('/echo', { method: 'POST', body, ...more }).then((response) => response.json());`;

test('fetch sends and receives what it does in Node', async () => {
  const server = await startServer();
  const snippets = lines(String.raw`
    (await get('/echo?a=é b#part', { headers: { 'X-Own': '1' } })).json()
    (await fetch(new Request(new URL('/echo', '${server.origin}'), { method: 'PUT', body: 'é', headers: [['x-own', 'a'], ['x-own', 'b']] }))).json()
    Promise.all(['a\0é', '', '{ no JSON', new URLSearchParams({ a: 'é &' }), new Blob([bytes(255)], { type: 'image/png' })].map((body) => send(body)))
    send('[1]', { headers: { 'Content-Type': 'text/plain' } })
    (await send(Uint8Array.from({ length: 257 }, (_, byte) => byte).subarray(1))).body
    (await send(ReadableStream.from([bytes(1), bytes(255)]), { duplex: 'half' })).body
    { const f = new FormData(); f.append('a', 'é'); f.append('f', new File([bytes(0, 255)], 'x.bin')); const { type, body } = await send(f); return String.fromCharCode(...body).trimEnd().replaceAll(type.split('=')[1], 'B') }
    { const r = await get('/bytes'), b = await r.clone().blob(); return [await r.clone().text(), await r.arrayBuffer(), b.type, b.size] }
    { const r = await get('/bytes'), all = []; for await (const piece of r.body) all.push(...piece); return all }
    (await get('/packed')).text()
    { const r = await get('/marked'); return [await r.clone().text(), await r.arrayBuffer()] }
    { const r = await get('/missing'); return [r.ok, r.status, r.statusText, r.url, r.redirected, r.type, r instanceof Response, await r.json()] }
    { const r = await get('/empty'); return [r.status, r.body, await r.text()] }
    (await get('/empty')).json()
    { const r = await get('/bytes', { method: 'HEAD' }); return [r.body, r.headers.get('content-type')] }
    { const { headers } = await get('/cookies'); return [headers.getSetCookie(), headers.get('X-Many')] }
    { const r = await get('/moved'); return [r.url, r.redirected, await r.json()] }
    Promise.all(['/other', '/kept'].map(async (path) => (await get(path, { method: 'POST', body: 'a' })).json()))
    { const r = await get('/moved', { redirect: 'manual' }); return [r.status, r.redirected, r.headers.get('location')] }
    get('/moved', { redirect: 'error' })
    get('/slow', { signal: AbortSignal.timeout(20) })
    get('/slow', { signal: AbortSignal.any([new AbortController().signal, AbortSignal.timeout(20)]) })
    get('/never', { signal: AbortSignal.abort() })
    { const c = new AbortController(); setTimeout(() => c.abort(new RangeError()), 20); return get('/slow', { signal: c.signal }) }
    get('/never', { body: 'a' })
    fetch('/never')`);
  await compareWithNode(snippets, helpersFor(server), runAllowing);
  expect(server.lines()).not.toContain('GET /never');
});

test('where it differs from Node, no value is lost and no mistake is sent', async () => {
  const server = await startServer();
  const { output, error } = await runAllowing(`export default async function () { ${helpersFor(server)}
    const large = await (await get('/large')).json();
    const { type, body } = await send(JSON.stringify({ id: large.id }));
    const latin = await get('/latin');
    return [
      large, type, String.fromCharCode(...body), await latin.clone().text(), [...(await latin.bytes())],
      await send({ a: 1 }).catch(String), await send(undefined, { json: {} }).catch(String),
      await get('/broken').catch(({ name }) => name),
    ];
  }`);
  expect(error).toBeUndefined();
  expect(output).toEqual([
    ...[{ id: 9007199254740993n, share: 0.12345678901234568 }, 'application/json', '{"id":9007199254740993}'],
    ...['Zoë', [90, 111, 235], expect.stringContaining('Write JSON.stringify(body)')],
    ...[expect.stringContaining('no option json'), 'Failure'],
  ]);
});

test("`next` leads through a connection's pages", async () => {
  const host = testHost();
  await connectGitHub(host);
  const program = `import { connection } from 'repertoire/program';
    export default async function () {
      const pages = [];
      for (let path = '/repos/acme/site/issues?per_page=2'; path; ) {
        const response = await connection('github').fetch(path);
        pages.push((await response.json()).map(({ number }) => number));
        path = response.next;
      }
      return pages;
    }`;
  expect((await runAllowing(program, host)).output).toEqual([[1, 2], [3, 4], [5]]);
});
