import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '#host/base/digest';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { PIXEL } from '../mcp-server.mjs';
import { startWarehouse } from '../mcp-warehouse';
import { startMockProvider } from '../mock-provider';
import { append, appending, colossus, oaf, processOf, python, task } from '../programs';
import { failsWith, logOf, requestFor, runOf, settle } from '../runs';
import { from, stage, step } from '../workflows';
import { clientOf, newQueue, operatorOf, ownServer, startWorker } from './team';

/** More than Temporal takes in one payload, with characters of every width. */
const LARGE = 'a"é茶😀\n'.repeat(200_000);

const copier = () => python('copier', 'text = read_text("large.txt")', 'write("copy.txt", text)', 'return text');

test('a large program and input need a blob folder, which holds them under their digests', async () => {
  const server = newQueue();
  const files = { ...python('heavy', 'return task'), 'heavy/data.txt': LARGE };
  const request = requestFor(files, { input: { task: LARGE } });
  const host = await clientOf(server);
  await failsWith(host.runs.start(request), 'needs_blobs');
  expect(await host.runs.list({})).toEqual([]);

  const blobs = tempFolder();
  await startWorker({ ...server, blobs });
  await host.engines.chooseTemporal({ server: { ...server, blobs } });
  const run = await settle(host, host.runs.start(request));
  expect([run.status, run.output === LARGE]).toEqual(['completed', true]);
  const names = readdirSync(blobs);
  expect(names.length).toBeGreaterThan(1);
  expect(names.map((name) => sha256(readFileSync(join(blobs, name))))).toEqual(names);
});

test('large results need a blob folder only on the workers', async () => {
  const server = newQueue();
  const workdir = tempFolder({ 'large.txt': LARGE });
  await startWorker({ ...server, blobs: tempFolder() }, { workdirs: [workdir] });
  const run = await runOf(await clientOf(server), copier(), { workdir, allow: ['write'] });
  expect([run.status, run.output === LARGE]).toEqual(['completed', true]);
  expect(readFileSync(join(workdir, 'copy.txt'), 'utf8') === LARGE).toBe(true);
});

test('with no blob folder, a large result and a large answer are refused, and the remedy is named', async () => {
  const server = newQueue();
  const workdir = tempFolder({ 'large.txt': LARGE });
  await startWorker(server, { workdirs: [workdir] });
  const host = await clientOf(server);
  const run = await runOf(host, copier(), { workdir, allow: ['write'] });
  expect(run.error).toMatchObject({
    code: 'needs_blobs',
    message: expect.stringMatching(/read_text.*512 KiB.*--blobs/),
  });

  const { id } = await runOf(host, python('asks', 'return ask_user("Well?")'));
  await failsWith(host.runs.answer({ id, answer: LARGE }), 'needs_blobs');
  expect((await settle(host, host.runs.answer({ id, answer: 'Short' }))).output).toBe('Short');
});

test('with no blob folder, an agent goes on without the images that cannot travel', async () => {
  const photo = { toolCalls: [{ name: 'mcp__warehouse__photo', arguments: {} }] };
  const mock = await startMockProvider();
  onTestFinished(mock.close);
  const [server, home, workdir] = [newQueue(), tempFolder(), tempFolder()];
  const { tools } = testHost({ home });
  await startWorker(server, { workdirs: [workdir], env: mock.env(), home });
  const host = await clientOf(server);
  // One image is too large for a result. Two smaller ones are too large for a request.
  for (const [bytes, why] of [
    [600_000, 'no blob folder'],
    [300_000, 'cannot be sent'],
  ] as const) {
    const image = Buffer.concat([Buffer.from(PIXEL, 'base64')], bytes).toString('base64');
    await tools.addServer({ server: (await startWarehouse(image)).server, secrets: {} });
    mock.reply(photo, photo, 'Seen.');
    const run = await runOf(host, oaf('looker', ['mcp__warehouse__photo']), { workdir, allow: ['network'] });
    expect(run.output).toMatchObject({ reply: 'Seen.' });
    expect(mock.requests.at(-1)?.raw).toContain(why);
  }
});

test('branches whose requests together exceed what Temporal takes at once all go through', async () => {
  const server = newQueue();
  const write = (file_path: string) => task(file_path, 'tool:write', { file_path, content: from('/input/task') });
  const request = requestFor(processOf('wide', [...'abcdefghijk'].map(write)), {
    input: { task: 'a'.repeat(400_000) },
    allow: ['write'],
  });
  await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const run = await settle(host, host.runs.start(request));
  expect([run.status, run.error, run.artifacts.length]).toEqual(['completed', undefined, 11]);
});

test('a damaged blob stops the run with a notice, and the run goes on once it is repaired', async () => {
  const blobs = tempFolder();
  const server = newQueue({ blobs });
  const host = await clientOf(server);
  const { id } = await host.runs.start(requestFor(colossus('heavy', [step.emit('out')]), { input: LARGE }));
  const blob = join(blobs, readdirSync(blobs)[0] as string);
  const bytes = readFileSync(blob);
  writeFileSync(blob, 'something else');
  await startWorker(server);
  await expect.poll(async () => (await host.runs.show({ id })).remote?.notice).toMatch(/blob \w+ is damaged/);
  writeFileSync(blob, bytes);
  expect((await host.runs.settled(id)).status).toBe('completed');
});

test('a snapshot that does not match its digest is not run', async () => {
  const server = newQueue();
  const request = requestFor(colossus('once', [append('a')]), { allow: ['write'] });
  await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const { id } = await settle(host, host.runs.start(request));
  const db = new DatabaseSync(join(host.home, 'repertoire.db'));
  db.exec("UPDATE snapshots SET manifest = json_set(manifest, '$.files[0][0]', 'other.yaml')");
  db.close();
  const run = await settle(host, host.runs.rerun({ id, allow: ['write'] }));
  expect(run).toMatchObject({ status: 'failed', error: { code: 'digest_mismatch' }, stepCount: 0 });
});

test('a long run moves to fresh histories with its children, questions and signals, and repeats nothing', async () => {
  const { server } = await ownServer({ settings: { 'limit.historyCount.suggestContinueAsNew': 40 } });
  const lines = (prefix: string) => Array.from({ length: 12 }, (_, index) => `${prefix}${index}`);
  const each = step.foreach('each', '/inputs/lines', step.tool('add', 'write', appending(from('/item'))));
  const request = requestFor(
    {
      ...processOf('long', [task('a', 'program:looper'), task('b', 'program:counter'), stage.gate('go')]),
      ...colossus('looper', [each]),
      ...python(
        'counter',
        'for index in range(12):',
        '    write("log.txt", f"{task}{index}\\n", mode="append")',
        'return wait_for_signal("paid")',
      ),
    },
    { input: { task: 'p', lines: lines('c').map((line) => `${line}\n`) }, allow: ['write'] },
  );
  const host = await clientOf(server);
  const { id } = await host.runs.start(request);
  const first = await operatorOf(server).getHandle(id).describe();
  await host.runs.signal({ id, type: 'paid', payload: 'in full' });
  const worker = await startWorker(server, { workdirs: [request.workdir] });

  await expect.poll(() => logOf(request).length).toBe(24);
  expect((await host.runs.settled(id)).waits).toMatchObject([{ kind: 'question' }]);
  const run = await settle(host, host.runs.answer({ id, answer: true }));
  expect([run.status, run.error]).toEqual(['completed', undefined]);
  expect(JSON.stringify(run.output)).toContain('in full');
  expect(logOf(request).toSorted()).toEqual([...lines('c'), ...lines('p')].toSorted());
  expect(new Set((await host.runs.steps({ id })).map(({ attempt }) => attempt))).toEqual(new Set([1]));
  const { status } = await operatorOf(server).getHandle(id, first.runId).describe();
  expect(status.name).toBe('CONTINUED_AS_NEW');
  await worker.stop();
});
