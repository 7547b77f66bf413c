import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { colossus } from '#test/programs';
import { runOf, settle } from '#test/runs';
import { step } from '#test/workflows';

async function site(respond) {
  const paths = [];
  const server = createServer(({ url }, response) => {
    paths.push(url);
    respond(url, response.setHeader('content-type', 'text/plain'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { origin: `http://127.0.0.1:${server.address().port}`, paths };
}

test('a private address needs its own consent, which a redirect cannot carry to another origin', async () => {
  const other = await site((_url, response) => response.end('other'));
  const first = await site((url, response) =>
    url === '/away' ? response.writeHead(302, { location: other.origin }).end() : response.end('page'),
  );
  const host = testHost();
  const fetches = ['page', 'away'].map((id) => step.tool(id, 'web.fetch', { url: `${first.origin}/${id}` }));
  const { id, waits } = await runOf(host, colossus('fetcher', fetches), { allow: ['network'] });
  expect([waits[0].preview, first.paths]).toMatchObject([{ kind: 'url', text: `${first.origin}/page` }, []]);

  const run = await settle(host, host.runs.consent({ id, decision: 'run' }));
  expect((await host.runs.graph(run)).nodes).toMatchObject({ page: 'completed', away: 'failed' });
  expect([first.paths, other.paths]).toEqual([['/page', '/away'], []]);
});

test('consent for once is for the diff that was shown, and is asked for again when the file has changed', async () => {
  const host = testHost();
  const run = await runOf(
    host,
    colossus('writer', [step.tool('save', 'write', { file_path: 'a.txt', content: 'new\n' })]),
  );
  writeFiles(run.workdir, { 'a.txt': 'precious\n' });
  const again = await settle(host, host.runs.consent({ id: run.id, decision: 'once' }));
  expect(again.waits).toMatchObject([{ preview: { text: expect.stringContaining('-precious') } }]);
  expect((await settle(host, host.runs.consent({ id: run.id, decision: 'once' }))).status).toBe('completed');
});
