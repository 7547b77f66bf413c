import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runElsewhere } from '#test/crashing';
import { testHost } from '#test/host';
import { append, call, colossus, hold, processOf, task } from '#test/programs';
import { packageFolder, runPackage } from '#test/python';
import { logged, logOf, release, requestFor, runOf, settle } from '#test/runs';
import { step } from '#test/workflows';

const narrow = (width) => ({ env: { REPERTOIRE_MAX_RUNS: String(width) } });
const HOLDS = colossus('holds', [hold('a')]);
const startHolding = (host, files = HOLDS) => host.runs.start(requestFor(files, { allow: ['command', 'write'] }));
const statuses = async (host) => (await host.runs.list({})).map(({ status }) => status).reverse();

test('runs that are started directly wait for room, and begin in their order with nobody following them', async () => {
  const host = testHost(narrow(2));
  const runs = [];
  for (let count = 0; count < 4; count++) runs.push(await startHolding(host));
  await logged(runs[1], 'a');
  expect(await statuses(host)).toEqual(['running', 'running', 'queued', 'queued']);
  release(runs[1]);
  await logged(runs[2], 'a');
  expect(await statuses(host)).toEqual(['running', 'completed', 'running', 'queued']);
  expect((await settle(host, host.runs.cancel({ id: runs[3].id }))).status).toBe('cancelled');
  expect(logOf(runs[3])).toEqual([]);
});

test('the room is shared by all processes', async () => {
  const host = testHost(narrow(1));
  const first = await startHolding(host);
  const second = runElsewhere(colossus('second', [append('b')]), { home: host.home, ...narrow(1) });
  await expect.poll(() => statuses(host)).toEqual(['running', 'queued']);
  release(first);
  expect((await second.ended).exit).toBe(0);
  expect(logOf(second)).toEqual(['b']);
});

test('a run that waits takes no room, and its answer is kept until there is some', async () => {
  const host = testHost(narrow(1));
  const asks = await runOf(host, {
    ...colossus('asks', [call('inner', 'child')]),
    ...colossus('child', [step.approval('go')]),
  });
  const busy = await startHolding(host);
  expect(await host.runs.answer({ id: asks.id, answer: true })).toMatchObject({ status: 'queued', waits: [] });
  release(busy);
  expect((await host.runs.settled(asks.id)).status).toBe('completed');
});

test('children take turns when their parents have filled the room', async () => {
  const host = testHost(narrow(1));
  const branches = ['x', 'y', 'z'].map((id) => [call(id, 'holds')]);
  const run = await startHolding(host, { ...colossus('fan', [step.parallel('all', 3, ...branches)]), ...HOLDS });
  await logged(run, 'a');
  await expect.poll(async () => (await statuses(host)).sort()).toEqual(['queued', 'queued', 'running', 'running']);
  release(run);
  expect((await host.runs.settled(run.id)).status).toBe('completed');
  expect(logOf(run)).toEqual(['a', 'a', 'a']);
});

test('a command that waits for its turn is not in doubt when its host quits', async () => {
  const first = testHost();
  const request = requestFor(colossus('both', [step.parallel('all', 2, [hold('a')], [hold('b')])]), {
    allow: ['command'],
  });
  const filesystem = [{ root: request.workdir, mode: 'write' }];
  const profile = JSON.stringify({ sandbox: { maxConcurrency: 1, executables: ['/bin/bash'], filesystem } });
  const run = await first.runs.startWith(request, { profile });
  await logged(run, 'a');
  await first.close();
  const { waits, stepCount } = await testHost({ home: first.home }).runs.show(run);
  expect([waits.map(({ kind }) => kind), stepCount]).toEqual([['uncertain'], 2]);
});

test('a child that is queued when its parent is killed does not start unasked', async () => {
  const host = testHost(narrow(1));
  const fan = colossus('fan', [step.parallel('all', 2, [call('x', 'holds')], [call('y', 'holds')])]);
  const owner = runElsewhere({ ...fan, ...HOLDS }, { home: host.home, ...narrow(1) });
  await logged(owner, 'a');
  await expect.poll(() => statuses(host)).toContain('queued');
  await owner.kill();
  expect((await statuses(host)).sort()).toEqual(['interrupted', 'uncertain', 'uncertain']);
});

test("time in the queue does not count against a child's time-out", async () => {
  const host = testHost(narrow(1));
  const stages = [task('slow', 'program:holds', {}), task('quick', 'program:quick', {}, { timeoutMs: 3_000 })];
  const run = await startHolding(host, {
    ...processOf('both', stages),
    ...HOLDS,
    ...colossus('quick', [step.emit('out')]),
  });
  await logged(run, 'a');
  await expect.poll(() => statuses(host)).toEqual(['running', 'running', 'queued']);
  await delay(3_100);
  release(run);
  expect((await host.runs.settled(run.id)).output).toMatchObject({
    outcomes: { slow: 'succeeded', quick: 'succeeded' },
  });
});

test('a run that resumes another lends it its room', async () => {
  const host = testHost(narrow(1));
  const { id } = await runOf(host, colossus('asks', [step.approval('go')]));
  const work =
    'from openprogram.programs.workflow.resume_workflow import resume_workflow\n\ndef work(task):\n    return resume_workflow(task)\n';
  const caller = await runPackage(host, packageFolder('resumer', work), { input: { task: id } });
  const run = await settle(host, host.runs.consent({ id: caller.id, decision: 'once' }));
  expect(run).toMatchObject({ status: 'completed', output: { run_id: id, status: 'waiting' } });
});

test('a width that is no number is refused', () => {
  expect(() => testHost(narrow('many'))).toThrow('REPERTOIRE_MAX_RUNS must be a whole number');
});
