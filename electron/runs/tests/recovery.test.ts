import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '#test/cli';
import { noProcessIn, runElsewhere } from '#test/crashing';
import { testHost } from '#test/host';
import { FOREVER, startMockProvider } from '#test/mock-provider';
import { append, appendTask, call, colossus, hold, holding, processOf, python, task } from '#test/programs';
import { failsWith, logged, logOf, release, requestFor, runOf, settle } from '#test/runs';
import { stage, step } from '#test/workflows';

const rootOf = async ({ runs }) => runs.show({ id: (await runs.list({})).at(-1).id });

async function hangingModel() {
  const mock = await startMockProvider([{ text: 'Half', hold: FOREVER }, 'Whole.']);
  onTestFinished(mock.close);
  return { ...mock, asked: () => expect.poll(() => mock.requests.length).toBe(1) };
}

const ASKS_A_MODEL = python(
  'drafter',
  'write("log.txt", "before\\n", "append")',
  'reply = llm("Draft it")',
  'write("log.txt", "after\\n", "append")',
  'return reply',
);

test('a killed run shows as interrupted, and resumes on its snapshot after its source changed and moved', async () => {
  const model = await hangingModel();
  const host = testHost({ env: model.env() });
  const owner = runElsewhere(ASKS_A_MODEL, { home: host.home, env: model.env() });
  await model.asked();
  expect((await rootOf(host)).status).toBe('running');
  await owner.kill();
  writeFileSync(join(owner.path, 'steps/work.py'), 'def work(task):\n    return "changed"\n');
  renameSync(owner.path, `${owner.path}-moved`);

  const { id, status } = await rootOf(host);
  expect(status).toBe('interrupted');
  const run = await settle(host, host.runs.resume({ id }));
  expect([run.output, logOf(run)]).toEqual(['Whole.', ['before', 'after']]);
  const requests = (await host.runs.steps({ id })).filter(({ tool }) => tool === 'model_request');
  expect(requests).toMatchObject([
    { attempt: 1, status: 'cancelled' },
    { attempt: 2, status: 'completed' },
  ]);
});

test('a host that quits leaves its run interrupted, and the next one does not resume it unasked', async () => {
  const model = await hangingModel();
  const first = testHost({ env: model.env() });
  const { id } = await first.runs.start(requestFor(ASKS_A_MODEL, { allow: ['write'] }));
  await model.asked();
  await first.close();

  const host = testHost({ home: first.home, env: model.env(), resident: true });
  await runOf(host, colossus('other', [step.emit('out')]));
  expect((await host.runs.show({ id })).status).toBe('interrupted');
  expect((await settle(host, host.runs.resume({ id }))).output).toBe('Whole.');
});

test('a host that quits during a command leaves the run uncertain', async () => {
  const first = testHost();
  const run = await first.runs.start(requestFor(colossus('slow', [hold('a')]), { allow: ['command'] }));
  await logged(run, 'a');
  await first.close();
  await noProcessIn(run.workdir);
  expect((await rootOf(testHost({ home: first.home }))).status).toBe('uncertain');
});

test('a step that was killed after its effect stays uncertain however often it is reopened', async () => {
  const host = testHost();
  const owner = runElsewhere(colossus('slow', [hold('a'), append('b')]), host);
  await logged(owner, 'a');
  await owner.kill();
  await noProcessIn(owner.workdir);
  const { id } = await rootOf(host);
  for (const _ of [1, 2]) {
    const { exit, json } = await runCli(['runs', 'resume', id, '--json'], host);
    expect([exit, json.status, logOf(owner)]).toEqual([3, 'uncertain', ['a']]);
  }
  expect((await host.runs.inbox())[0].preview).toMatchObject({ kind: 'command', text: holding('a').command });
  expect((await settle(host, host.runs.resolve({ id, as: 'done' }))).status).toBe('completed');
  expect(logOf(owner)).toEqual(['a', 'b']);
});

test('every step in flight is examined, in children too, and each needs its own decision', async () => {
  const host = testHost();
  const fan = step.parallel('fan', 4, [hold('a')], [hold('b')], [call('inner', 'child')], [append('d')]);
  const owner = runElsewhere({ ...colossus('wide', [fan]), ...colossus('child', [hold('c')]) }, host);
  await logged(owner, 'a', 'b', 'c', 'd');
  await expect.poll(async () => (await host.runs.graph(await rootOf(host))).nodes.d).toBe('completed');
  await owner.kill();
  await noProcessIn(owner.workdir);
  release(owner);

  const { id, status, waits } = await rootOf(host);
  expect([status, waits.map(({ kind }) => kind)]).toEqual(['uncertain', Array(3).fill('uncertain')]);
  await failsWith(host.runs.resolve({ id, as: 'done' }), 'ambiguous_call');
  const statuses = [];
  for (const { key } of waits) {
    const as = key.endsWith('b') ? 'retry' : 'done';
    statuses.push((await settle(host, host.runs.resolve({ id, key, as }))).status);
  }
  expect(statuses).toEqual(['uncertain', 'uncertain', 'completed']);
  expect(logOf(owner).sort()).toEqual(['a', 'b', 'b', 'c', 'd']);
});

test('a cancel that a crash cut short is finished by the next host, with no compensation repeated', async () => {
  const host = testHost();
  const stages = [
    appendTask('a'),
    appendTask('b', { after: { a: 'succeeded' } }),
    task('c', 'tool:bash', holding('c'), { after: { b: 'succeeded' } }),
    task('undo-b', 'tool:bash', holding('undo-b'), { compensationForStageId: 'b' }),
    appendTask('undo-a', { compensationForStageId: 'a' }),
  ];
  const owner = runElsewhere(processOf('trip', stages), host);
  await logged(owner, 'a', 'b', 'c');
  const { id } = await host.runs.cancel(await rootOf(host));
  await logged(owner, 'a', 'b', 'c', 'undo-b');
  await owner.kill();
  expect(await host.runs.settled(id)).toMatchObject({ status: 'uncertain', cancelling: true });
  const run = await settle(host, host.runs.resolve({ id, as: 'done' }));
  expect([run.status, logOf(run)]).toEqual(['cancelled', ['a', 'b', 'c', 'undo-b', 'undo-a']]);
});

test('a timer that fell due while no host ran is fired by the next resident one', async () => {
  const first = testHost();
  const stages = [stage.wait('nap', 2_000), appendTask('woke', { after: { nap: 'succeeded' } })];
  const run = await first.runs.start(requestFor(processOf('nap', stages), { allow: ['write'] }));
  await expect.poll(async () => (await first.runs.show(run)).status).not.toBe('running');
  await first.close();
  const host = testHost({ home: first.home, resident: true });
  await expect.poll(async () => (await host.runs.show(run)).status).toBe('completed');
  expect(logOf(run)).toEqual(['woke']);
});

test('a program that does not replay as it ran is stopped before it does anything', async () => {
  const host = testHost();
  // The sandbox gives each process its own random bytes.
  const dice = 'open("/dev/urandom", "rb").read(16).hex()';
  const program = python('dice', `write("log.txt", ${dice} + "\\n", "append")`, 'return ask_user("More?")');
  const { id } = await runOf(host, program, { allow: ['write'] });
  const run = await settle(host, host.runs.answer({ id, answer: 'yes' }));
  expect(run).toMatchObject({
    status: 'interrupted',
    error: { code: 'diverged', message: expect.stringContaining('step 1') },
  });
  expect(logOf(run)).toHaveLength(1);
});

test('a recorded failure replays as that failure, though the call would now succeed', async () => {
  const host = testHost();
  const program = python('reader', 'first = write("hold/a", "")', 'ask_user("Ready?")', 'return first');
  const run = await runOf(host, program, { allow: ['write'] });
  release(run);
  expect((await settle(host, host.runs.answer({ id: run.id, answer: 'yes' }))).output).toMatch(/^Error/);
});

test('a run whose working folder is gone makes no substitute, and goes on once the folder is back', async () => {
  const host = testHost();
  const programs = {
    ...colossus('parent', [step.approval('go'), call('inner', 'child')]),
    ...colossus('child', [append('a')]),
  };
  const { id, workdir } = await runOf(host, programs, { allow: ['write'] });
  renameSync(workdir, `${workdir}-moved`);
  const stopped = await settle(host, host.runs.answer({ id, answer: true }));
  expect([stopped.status, stopped.error.message, existsSync(workdir)]).toEqual([
    'interrupted',
    expect.stringContaining(workdir),
    false,
  ]);
  renameSync(`${workdir}-moved`, workdir);
  expect(logOf(await settle(host, host.runs.resume({ id })))).toEqual(['a']);
});
