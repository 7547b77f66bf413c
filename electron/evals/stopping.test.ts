// However an eval stops, going on with it pays for nothing twice.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

import { background } from '#test/crashing';
import { evalHost, promptOf, REQUEST_USD } from '#test/evals';
import { FOREVER } from '#test/mock-provider';
import { typescript } from '#test/programs';
import { query } from '#test/storage';

const TWO_STEPS = typescript(
  'steps',
  "await llm(task + 1);\nawait log(task);\nawait llm(task + 2);\nreturn readText('log.txt');",
);
const casesOf = (...tasks: string[]) => tasks.map((task) => ({ input: task, exact: `${task}\n` }));

/** The first request with this prompt never ends. */
function hangingAt(prompt: string) {
  let seen = 0;
  return evalHost((request) =>
    promptOf(request) === prompt && seen++ === 0 ? { text: '', hold: FOREVER } : undefined,
  );
}

test('a budget stops a runaway child that catches every error, and a larger one goes on from there', async () => {
  const { evaluate, resume, asked } = await evalHost();
  const runaway = {
    ...typescript('parent', "return runProgram('child', { task });"),
    ...typescript('child', 'for (let i = 0; i < 6; i++) await llm(task + i).catch(() => {});\nreturn task;'),
  };
  const stopped = await evaluate([runaway], [{ input: 'a' }], { budgetUsd: 3 * REQUEST_USD });
  expect(stopped).toMatchObject({
    status: 'over_budget',
    notice: 'It stopped at its budget of $0.30.',
    counts: { pending: 1 },
  });
  expect([(await resume(stopped.id)).status, asked().length]).toEqual(['over_budget', 3]);
  expect((await resume(stopped.id, 5 * REQUEST_USD)).status).toBe('over_budget');
  expect(await resume(stopped.id, null)).toMatchObject({
    status: 'completed',
    notice: undefined,
    cells: [{ status: 'passed', costUsd: expect.closeTo(6 * REQUEST_USD) }],
  });
  expect(asked()).toEqual(['a0', 'a1', 'a2', 'a3', 'a4', 'a5']);
});

test("a cell that met its program's cap goes on from there", async () => {
  const { host, evaluate, resume, asked } = await evalHost();
  await host.models.setCap({ program: 'steps', capUsd: REQUEST_USD });
  const stopped = await evaluate([TWO_STEPS], casesOf('a'));
  expect(stopped).toMatchObject({ retryable: 1, cells: [{ error: { code: 'trial_stopped' } }] });
  expect([(await resume(stopped.id)).counts.passed, asked()]).toEqual([1, ['a1', 'a2']]);
});

test('requests that are under way when the budget is reached end first, and are kept', async () => {
  let release = () => {};
  const hold = new Promise<void>((resolve) => (release = resolve));
  const { evals, start, resume, asked } = await evalHost((request) =>
    promptOf(request) === 'slow' ? { text: 'Done', hold } : undefined,
  );
  const both = typescript('both', "return Promise.all([llm('slow'), llm('quick').then(() => llm('next'))]);");
  const { id } = await start([both], [{ input: 'a' }], { budgetUsd: REQUEST_USD });
  await expect.poll(() => evals.summary(id).spentUsd).toBe(REQUEST_USD);
  release();
  expect(await evals.settled(id)).toMatchObject({ status: 'over_budget', unpriced: false });
  expect((await resume(id, null)).status).toBe('completed');
  expect(asked().sort()).toEqual(['next', 'quick', 'slow']);
});

test('a budget stops the judge and the cells not yet begun, and says what it cannot count', async () => {
  const verdict = JSON.stringify({ reason: 'Yes.', passed: true });
  const { host, evaluate, resume, asked } = await evalHost(({ raw }) =>
    raw.includes('criterion') ? verdict : undefined,
  );
  const asker = typescript('asker', 'return llm(task);');
  const judged = await evaluate([asker], [{ input: 'a', judge: ['Kind', 'Brief'] }], { budgetUsd: 2 * REQUEST_USD });
  expect(judged).toMatchObject({ status: 'over_budget', cells: [{ status: 'pending', checks: { passed: 1 } }] });
  expect([(await resume(judged.id, 1)).counts.passed, asked().length]).toEqual([1, 3]);

  const many = [...'abcdefghijkl'].map((input) => ({ input }));
  const { counts } = await evaluate([asker], many, { budgetUsd: REQUEST_USD });
  expect(counts.pending).toBeGreaterThanOrEqual(8);

  await host.models.removePrice({ model: 'local/*' });
  expect(await evaluate([asker], [{ input: 'a' }], { budgetUsd: 1 })).toMatchObject({
    unpriced: true,
    notice: expect.stringContaining('unknown'),
    cells: [{ costUsd: null }],
  });
});

test.each(['is kept', 'has gone'])('a cancelled cell goes on when its copy of the folder %s', async (copy) => {
  const { host, evals, start, resume, asked } = await hangingAt('a2');
  const { id } = await start([TWO_STEPS], casesOf('a'));
  await expect.poll(asked).toContain('a2');
  const cancelled = await evals.cancel({ id });
  expect(cancelled).toMatchObject({ status: 'cancelled', cells: [{ status: 'pending' }] });
  const { workdir } = await host.runs.show({ id: cancelled.cells[0].runId });
  if (copy === 'has gone') rmSync(dirname(workdir), { recursive: true });

  expect((await resume(id)).cells).toMatchObject([{ status: 'passed' }]);
  expect([asked(), query(host.home, 'SELECT id FROM runs').length]).toEqual([['a1', 'a2', 'a2'], 1]);
});

test('a cell that was cancelled in the middle of a command runs that again, unasked', async () => {
  const { host, evals, start, resume, asked } = await evalHost();
  const command = 'test -e once || { touch once; sleep 600; }; echo done';
  const { id } = await start(
    [typescript('slow', `await llm(task);\nreturn bash('${command}');`)],
    [{ input: 'a', contains: 'done' }],
  );
  const hasBegun = async () => {
    const { runId } = (await evals.show({ id })).cells[0];
    return runId && existsSync(join((await host.runs.show({ id: runId })).workdir, 'once'));
  };
  await expect.poll(hasBegun).toBe(true);
  await evals.cancel({ id });
  expect([await host.runs.inbox(), (await resume(id)).counts.passed, asked()]).toEqual([[], 1, ['a']]);
});

test('deleting a stopped eval removes its unfinished trials and their copies', async () => {
  const { host, evals, start } = await evalHost();
  const { id } = await start([typescript('sleeper', 'await log(task);\nawait sleep(3_600_000);')], casesOf('a'));
  await expect.poll(() => query(host.home, "SELECT id FROM runs WHERE status = 'waiting'").length).toBe(1);
  const { cells } = await evals.cancel({ id });
  const { workdir, status } = await host.runs.show({ id: cells[0].runId });
  expect(status).toBe('interrupted');
  await evals.remove({ id });
  await host.close();
  expect([query(host.home, 'SELECT id FROM runs'), existsSync(workdir)]).toEqual([[], false]);
});

test('a model or a judge that could not be reached is asked again on resuming, and nothing else is', async () => {
  let down = ['a2', '<criterion>'];
  const { evaluate, resume, asked } = await evalHost((request) => {
    if (down.some((start) => promptOf(request).startsWith(start))) return { status: 401 };
    return request.raw.includes('criterion') ? JSON.stringify({ reason: 'Yes.', passed: true }) : undefined;
  });
  const stopped = await evaluate([TWO_STEPS], [...casesOf('a'), { input: 'b', judge: 'Kind' }]);
  expect(stopped).toMatchObject({
    status: 'interrupted',
    retryable: 1,
    notice: expect.stringMatching(/^The judge/),
    cells: [{ error: { code: 'model_auth' } }, { status: 'pending' }],
  });
  down = [];
  const paid = { status: 'passed', costUsd: 2 * REQUEST_USD };
  expect((await resume(stopped.id)).cells).toMatchObject([paid, paid]);
  expect(
    asked()
      .filter((prompt) => prompt.length === 2)
      .sort(),
  ).toEqual(['a1', 'a2', 'a2', 'b1', 'b2']);
});

test.each([
  ['SIGKILL', 'interrupted', null],
  ['SIGINT', 'cancelled', 1],
  ['another process', 'cancelled', 1],
] as const)('a command that was stopped by %s is resumed where it was', async (by, status, exit) => {
  const { host, mock, evals, requestOf, resume, asked } = await hangingAt('b2');
  const { programs, cases } = requestOf([TWO_STEPS], casesOf('a', 'b'));
  const options = { home: host.home, env: mock.env(), cwd: dirname(cases.path) };
  const command = background(['workflows', 'eval', programs[0].path, '--cases', 'cases.json', '--json'], options);
  await expect.poll(async () => asked().includes('b2') && (await evals.list({}))[0]?.counts.passed).toBe(1);
  const [{ id }] = await evals.list({});
  const ended = await (by === 'another process' ? evals.cancel({ id }).then(() => command.ended) : command.kill(by));
  expect([ended.exit, evals.summary(id)]).toMatchObject([exit, { status, counts: { passed: 1, pending: 1 } }]);

  expect((await resume(id)).counts.passed).toBe(2);
  expect(asked().sort()).toEqual(['a1', 'a2', 'b1', 'b2', 'b2']);
});
