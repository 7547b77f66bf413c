import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { startMockProvider } from '../mock-provider';
import { append, appending, call, colossus, hold, holding, oaf, processOf, python, task } from '../programs';
import { failsWith, logged, logOf, programPath, release, requestFor, runOf, settle } from '../runs';
import { from, stage, step } from '../workflows';
import { clientOf, flagsFor, newQueue, ownServer, spawnWorker, startWorker } from './team';

const ALL = ['--ceiling', 'read,write,command,model'];
/** Short, since these tests wait it out, and yet longer than a loaded machine keeps a worker silent. */
const LEASE = { REPERTOIRE_LEASE_MS: '10000' };

test('a killed worker leaves its effect uncertain, and another worker replays the Python program from there', async () => {
  const server = newQueue();
  const program = python(
    'sender',
    'write("log.txt", "before\\n", mode="append")',
    `sent = bash(${JSON.stringify(holding('send').command)})`,
    'write("log.txt", "after\\n", mode="append")',
    'return sent',
  );
  const request = requestFor(program, { allow: ['write', 'command'] });
  const worker = await spawnWorker([...flagsFor(server), ...ALL, '--workdir', request.workdir], { env: LEASE });
  const host = await clientOf(server);
  const { id } = await host.runs.start(request);
  await logged(request, 'before', 'send');
  await worker.kill();
  await startWorker(server, { workdirs: [request.workdir] });

  const doubt = { kind: 'uncertain', reason: expect.stringContaining('worker was lost') };
  expect(await host.runs.settled(id)).toMatchObject({ status: 'uncertain', waits: [doubt] });
  const run = await settle(host, host.runs.resolve({ id, as: 'done', result: 'receipt 7' }));
  expect(run).toMatchObject({ status: 'completed', output: 'receipt 7' });
  expect(logOf(request)).toEqual(['before', 'send', 'after']);
});

test('a worker that is told to stop finishes the effect under way', async () => {
  const server = newQueue();
  const request = requestFor(colossus('sender', [hold('send'), append('after')]), { allow: ['write', 'command'] });
  const worker = await spawnWorker([...flagsFor(server), ...ALL, '--workdir', request.workdir]);
  const host = await clientOf(server);
  const { id } = await host.runs.start(request);
  await logged(request, 'send');
  const stopped = worker.kill('SIGTERM');
  await expect.poll(worker.stderr).toContain('Stopping');
  release(request);
  expect(await stopped).toBe(0);
  await startWorker(server, { workdirs: [request.workdir] });
  expect((await host.runs.settled(id)).status).toBe('completed');
  expect(logOf(request)).toEqual(['send', 'after']);
});

test('while the server is away, a run can be read but not answered, and none can start', async () => {
  const { temporal, server } = await ownServer({ database: join(tempFolder(), 'temporal.db') });
  const worker = await startWorker(server);
  const host = await clientOf(server);
  const program = colossus('asks', [step.approval('go')]);
  const { id, waits } = await runOf(host, program);
  await temporal.kill();

  await failsWith(host.runs.start(requestFor(program)), 'temporal_unreachable');
  await failsWith(host.runs.answer({ id, answer: false }), 'temporal_unreachable');
  expect(await host.runs.list({})).toHaveLength(1);
  const notice = expect.stringContaining(`Temporal at ${server.address} cannot be reached`);
  expect(await host.runs.show({ id })).toMatchObject({ status: 'waiting', waits, remote: { notice } });

  await temporal.start();
  await host.runs.settled(id);
  const run = await settle(host, host.runs.answer({ id, answer: true }));
  expect(run).toMatchObject({ status: 'completed', remote: { notice: undefined } });
  await worker.stop();
});

test('with two workers and 50 runs, killing a worker and restarting the server loses no run and repeats no effect', async () => {
  const { temporal, server } = await ownServer({ database: join(tempFolder(), 'temporal.db') });
  const mock = await startMockProvider(() => 'Hello.');
  onTestFinished(mock.close);
  const workdir = tempFolder();
  const start = () =>
    spawnWorker([...flagsFor(server), ...ALL, '--workdir', workdir], { env: { ...mock.env(), ...LEASE } });
  const [doomed] = await Promise.all([start(), start()]);
  const host = await clientOf(server);

  // Each writes the line `first`, and after a pause or a child run the line `second`.
  const write = (which: string) => step.tool(which, 'write', appending(from(`/inputs/${which}`)));
  const writeTask = (which: string, more = {}) => task(which, 'tool:write', appending(from(`/input/${which}`)), more);
  const paths = [
    python(
      'in_python',
      'write("log.txt", task + " first\\n", mode="append")',
      'sleep(2)',
      'write("log.txt", task + " second\\n", mode="append")',
      'return llm("Greet me")',
    ),
    {
      ...colossus('parent', [write('first'), call('inner', 'child', from('/inputs'))]),
      ...colossus('child', [write('second')]),
    },
    processOf('staged', [
      writeTask('first'),
      stage.wait('nap', 2_000, { after: { first: 'succeeded' } }),
      writeTask('second', { after: { nap: 'succeeded' } }),
    ]),
    oaf('greet'),
  ].map(programPath);

  const ids: string[] = [];
  const expected: string[] = [];
  async function submit(count: number) {
    for (const number of Array.from({ length: count }, (_, index) => ids.length + index)) {
      const task = `run ${number}`;
      const writes = number % 4 !== 3;
      const input = writes ? { task, first: `${task} first\n`, second: `${task} second\n` } : { task };
      const program = { path: paths[number % 4] as string };
      ids.push((await host.runs.start({ program, input, workdir, allow: ['write'] })).id);
      if (writes) expected.push(`${task} first`, `${task} second`);
    }
  }
  const log = () => logOf({ workdir });

  await submit(25);
  await expect.poll(() => log().length).toBeGreaterThan(5);
  await doomed?.kill();
  await submit(25);
  expect(log().length).toBeLessThan(expected.length);
  await temporal.kill();
  await temporal.start();

  /** What a person would do: look whether the line is there. */
  async function finish(id: string) {
    for (;;) {
      const run = await host.runs.settled(id);
      const [doubt] = run.waits;
      if (doubt?.kind !== 'uncertain') return run.status;
      const happened = log().includes(JSON.parse(doubt.preview.text).content.trim());
      await host.runs.resolve({ id: doubt.runId, key: doubt.key, as: happened ? 'done' : 'retry', result: 'Written.' });
    }
  }
  expect(await Promise.all(ids.map(finish))).toEqual(Array(50).fill('completed'));
  expect(log().toSorted()).toEqual(expected.toSorted());
});
