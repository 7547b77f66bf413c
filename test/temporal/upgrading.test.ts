import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '#host/base/digest';
import { CLEAN_ENV, ROOT } from '../environment';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { GITHUB_TOKEN } from '../mock-github';
import { startAfter } from '../pasts';
import { append, appendTask, colossus, processOf, python, task } from '../programs';
import { comment, connectGitHub } from '../requests';
import { logged, logOf, requestFor, settle } from '../runs';
import { query } from '../storage';
import { stage, step } from '../workflows';
import { clientOf, flagsFor, newQueue, operatorOf, startWorker } from './team';

/** A worker of a later release, whose workflow begins with a timer and so can replay no history of this one. */
async function startLaterWorker(server, workdir, home = tempFolder()) {
  const root = tempFolder();
  for (const name of ['out', 'package.json']) cpSync(join(ROOT, name), join(root, name), { recursive: true });
  for (const name of ['node_modules', 'resources']) symlinkSync(join(ROOT, name), join(root, name));
  const bundle = join(root, 'out/workflow.js');
  const pause = '$& await new Promise((resolve) => setTimeout(resolve, 1));';
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace(/async function repertoireRun\(.*\{/, pause));
  const args = ['worker', '--json', ...flagsFor(server), '--workdir', workdir, '--ceiling', 'read,write,network'];
  if (server.blobs) args.push('--blobs', server.blobs);
  const child = spawn(process.execPath, [join(root, 'out/repertoire.cjs'), ...args], {
    env: { ...CLEAN_ENV, REPERTOIRE_HOME: home },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
}

test('a waiting run is handed over to workers that cannot replay its workflow, and repeats nothing', async () => {
  const server = newQueue();
  const files = {
    ...processOf('order', [
      stage.signal('placed'),
      task('ask', 'program:asker', { task: 'Go' }, { after: { placed: 'signal_received' } }),
      stage.signal('paid', { after: { ask: 'succeeded' } }),
      appendTask('last', { after: { paid: 'signal_received' } }),
    ]),
    ...python('asker', 'write("log.txt", "asked " * 300 + "\\n", "append")', 'return ask_user("Name?")'),
  };
  const request = requestFor(files, { allow: ['write'] });
  const earlier = await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const { id } = await settle(host, host.runs.start(request));
  await settle(host, host.runs.signal({ id, type: 'placed', payload: 1 }));
  await settle(host, host.runs.signal({ id, type: 'paid', payload: 'early' }));
  await earlier.stop();

  await startLaterWorker(server, request.workdir);
  const run = await settle(host, host.runs.answer({ id, answer: 'Ada' }));
  expect(run).toMatchObject({ status: 'completed', output: { results: { placed: 1, ask: 'Ada', paid: 'early' } } });
  expect(logOf(run)).toEqual(['asked '.repeat(300), 'last']);
  const statusOf = async (workflowId) => (await operatorOf(server).getHandle(workflowId).describe()).status.name;
  expect(await statusOf(id)).toBe('TERMINATED');
  await expect.poll(() => statusOf(`${id}.1`)).toBe('COMPLETED');
});

test('a run that is handed over keeps its past, and what it has taken of it', async () => {
  const server = newQueue();
  const request = requestFor(python('job', ...Array(2).fill('write("log.txt", "a\\n", "append")')), {
    allow: ['write'],
  });
  const earlier = await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const first = await settle(host, host.runs.start(request));
  const twice = 'for _ in range(2): write("log.txt", "a\\n", "append")';
  const longer = python('job', 'write("log.txt", "a\\n", "append")', 'ask_user("Name?")', twice);
  const { id } = await settle(host, startAfter(host, first, longer));
  await earlier.stop();

  await startLaterWorker(server, request.workdir);
  const run = await settle(host, host.runs.answer({ id, answer: 'Ada' }));
  expect(run).toMatchObject({ status: 'completed', reused: { count: 2 } });
  expect(logOf(run)).toEqual(['a', 'a', 'a']);
  expect((await operatorOf(server).getHandle(id).describe()).status.name).toBe('TERMINATED');
});

test('a reply finds its wait whatever the order of its members, which a later version may change', async () => {
  const server = newQueue();
  const request = requestFor(colossus('job', [append('a')]));
  await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const { id } = await settle(host, host.runs.start(request));
  const [{ wait }] = query<{ wait: string }>(host.home, 'SELECT wait FROM steps');
  const reordered = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(wait)).reverse()));
  query(host.home, 'UPDATE steps SET wait = ?', reordered);
  expect(logOf(await settle(host, host.runs.consent({ id, decision: 'once' })))).toEqual(['a']);
});

test('a run that is handed over keeps its files', async () => {
  const server = newQueue({ blobs: tempFolder() });
  const workdir = tempFolder({ 'a.txt': 'first' });
  const file = { $file: sha256('first'), name: 'a.txt', media_type: 'text/plain', size: 5 };
  const steps = [
    step.tool('load', 'load_file', { file_path: 'a.txt' }),
    step.approval('go'),
    step.tool('save', 'save_file', { file_path: 'b.txt', file }),
  ];
  const earlier = await startWorker(server, { workdirs: [workdir] });
  const host = await clientOf(server);
  const { id } = await settle(
    host,
    host.runs.start(requestFor(colossus('keeps', steps), { workdir, allow: ['write'] })),
  );
  await earlier.stop();

  await startLaterWorker(server, workdir);
  expect((await settle(host, host.runs.answer({ id, answer: true }))).status).toBe('completed');
  expect(readFileSync(join(workdir, 'b.txt'), 'utf8')).toBe('first');
  expect((await operatorOf(server).getHandle(id).describe()).status.name).toBe('TERMINATED');
});

test('a run that made an effect since it was last seen is not handed over, and an earlier worker can take it on', async () => {
  const server = newQueue();
  const steps = [step.approval('go'), append('unseen'), step.approval('again'), append('last')];
  const request = requestFor(colossus('moved', steps), { allow: ['write'] });
  const earlier = await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const { id } = await settle(host, host.runs.start(request));
  await host.runs.answer({ id, answer: true });
  await logged(request, 'unseen');
  await earlier.stop();

  await startLaterWorker(server, request.workdir);
  // Anything that wakes the workflow shows that the worker cannot replay it.
  await operatorOf(server).getHandle(id).signal('mail', { kind: 'standing', grants: [], cancelling: [], arrivals: 0 });
  const notice = async () => (await host.runs.show({ id })).remote?.notice;
  await expect.poll(notice).toContain('Start a worker of the version that began it');

  await startWorker(server, { workdirs: [request.workdir] });
  await expect.poll(async () => (await host.runs.show({ id })).waits).toMatchObject([{ key: 'again' }]);
  expect(logOf(request)).toEqual(['unseen']);
});

test('a cancel that was given on Temporal outlasts the handover', async () => {
  const server = newQueue();
  const request = requestFor(colossus('asks', [step.approval('go'), append('last')]), { allow: ['write'] });
  const earlier = await startWorker(server, { workdirs: [request.workdir] });
  const host = await clientOf(server);
  const { id } = await settle(host, host.runs.start(request));
  await earlier.stop();
  await startLaterWorker(server, request.workdir);
  await operatorOf(server).getHandle(id).cancel();
  await expect.poll(async () => (await host.runs.show({ id })).status).toBe('cancelled');
});

test('a change that waits for a sign-in is handed over with its consent, and is sent once', async () => {
  const server = newQueue();
  const keeper = testHost();
  const github = await connectGitHub(keeper);
  const connection = { name: 'github', url: github.url, replace: true };
  await keeper.connections.add({ ...connection, auth: 'oauth' });
  const earlier = await startWorker(server, { home: keeper.home });
  const host = await clientOf(server);
  const request = requestFor(colossus('greeter', [comment]));
  const { id } = await settle(host, host.runs.start(request));
  expect((await settle(host, host.runs.consent({ id, decision: 'once' }))).waits).toMatchObject([{ kind: 'sign_in' }]);
  await earlier.stop();

  await startLaterWorker(server, request.workdir, keeper.home);
  await keeper.connections.add({ ...connection, auth: 'bearer', secret: GITHUB_TOKEN });
  await expect.poll(async () => (await host.runs.show({ id })).status).toBe('completed');
  expect(github.statuses()).toEqual([201]);
  expect((await operatorOf(server).getHandle(id).describe()).status.name).toBe('TERMINATED');
});
