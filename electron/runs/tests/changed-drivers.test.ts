// What a later release may do to a driver while a run waits, and what it may not.
import { expect, test, vi } from 'vitest';
import { llm } from '#shared/agents/llm';
import { within } from '#shared/agents/request';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, appending, colossus, python } from '#test/programs';
import { logOf, runOf, settle } from '#test/runs';

const PROGRAM = colossus('sample', [append('a'), { id: 'ask', type: 'agent', prompt: 'For the model ability' }]);

const write = (context, key, line = key) => context.effect({ key }, { tool: 'write', args: appending(line) });
const wait = (context) => context.ask({ key: 'wait' }, { kind: 'approval', prompt: 'Go on?' });
const ask = (context, prompt, origin = 'the task') => llm(context, { key: 'llm', origin }, { prompt });

/** Runs `before` until it waits. The run then has whichever driver `release` is given. */
async function waitingRun(before) {
  const { host, mock } = await hostWithModel(() => `reply ${mock.requests.length}`);
  const drive = vi.spyOn(host.formats.get('colossus'), 'drive').mockImplementation(before);
  const { id, status } = await runOf(host, PROGRAM, { allow: ['write'] });
  expect(status).toBe('waiting');
  return {
    mock,
    host,
    release: (driver) => void drive.mockImplementation(driver),
    answer: () => settle(host, host.runs.answer({ id, answer: true })),
    resume: () => settle(host, host.runs.resume({ id })),
  };
}

const ORIGINAL = async (context) => {
  await context.now({ key: 'clock' });
  const reply = await ask(context, 'Say something.');
  await write(context, 'a');
  await write(context, 'b');
  await wait(context);
  return reply;
};

test.each([
  ['rewords a prompt', (context) => context.now({ key: 'clock' }).then(() => ask(context, 'Say anything.'))],
  ['leaves out a reading of the clock', (context) => ask(context, 'Say something.')],
  [
    'reads the clock later',
    async (context) => [await ask(context, 'Say something.'), await context.now({ key: 'clock' })][0],
  ],
  [
    'adds a note and a read',
    async (context) => {
      await context.note({ key: 'new' }, 1);
      await context.effect(within({ key: 'llm' }, 'read'), { tool: 'describe_tools', args: {} });
      await context.now({ key: 'clock' });
      return ask(context, 'Say something.');
    },
  ],
])('a run goes on, through two more waits, under a driver that %s', async (_, opening) => {
  const run = await waitingRun(ORIGINAL);
  run.release(async (context) => {
    const reply = await opening(context);
    await write(context, 'a');
    await write(context, 'b');
    await wait(context);
    await context.ask({ key: 'again' }, { kind: 'approval', prompt: 'Sure?' });
    await write(context, 'c');
    return reply;
  });
  const { stepCount, status } = await run.answer();
  expect(status).toBe('waiting');
  const ended = await run.answer();
  expect(ended).toMatchObject({ status: 'completed', output: 'reply 1', stepCount: stepCount + 1 });
  expect([logOf(ended), run.mock.requests.length]).toEqual([['a', 'b', 'c'], 1]);
});

test('finished effects may be asked for in another order', async () => {
  const run = await waitingRun(ORIGINAL);
  run.release(async (context) => {
    await write(context, 'b');
    await write(context, 'a');
    const reply = await ask(context, 'Say something.');
    await wait(context);
    return reply;
  });
  const ended = await run.answer();
  expect([ended.output, logOf(ended)]).toEqual(['reply 1', ['a', 'b']]);
});

test.each([
  ['changes an effect', (context) => write(context, 'a', 'other'), 'step 3 (write log.txt) has other arguments'],
  [
    'puts another call in its place',
    (context) => context.now({ key: 'a' }),
    'in place of step 3 (write log.txt) comes "Time"',
  ],
  [
    'moves it to another key',
    (context) => write(context, 'moved', 'a'),
    'waits for "write log.txt" without having come to step 3',
  ],
  ['leaves it out', async () => {}, 'waits for "Approval" without having come to step 3'],
])('a driver that %s is stopped, and the run goes on once that is mended', async (_, instead, difference) => {
  const run = await waitingRun(ORIGINAL);
  run.release(async (context) => {
    await ask(context, 'Say something.');
    await instead(context);
    await write(context, 'b');
    return wait(context);
  });
  const error = { code: 'diverged', message: expect.stringContaining(difference) };
  expect(await run.answer()).toMatchObject({ status: 'interrupted', error, stepCount: 5 });
  run.release(ORIGINAL);
  const ended = await run.resume();
  expect([ended.output, ended.error, logOf(ended)]).toEqual(['reply 1', undefined, ['a', 'b']]);
});

test('a driver that ends before its recorded effects is stopped', async () => {
  const run = await waitingRun(ORIGINAL);
  run.release(async () => 'early');
  const error = { code: 'diverged', message: expect.stringContaining('ends without having come to step 2') };
  expect(await run.answer()).toMatchObject({ status: 'interrupted', error });
});

test("a program's own prompt must stay the same", async () => {
  const { host, mock } = await hostWithModel(['one']);
  const program = python('dice', 'llm("Rate " + open("/dev/urandom", "rb").read(8).hex())', 'return ask_user("More?")');
  const { id } = await runOf(host, program);
  const run = await settle(host, host.runs.answer({ id, answer: 'yes' }));
  const error = {
    code: 'diverged',
    trace: expect.stringMatching(/^messages\.0\.content\nwas: "Rate \w+"\nnow: "Rate \w+"$/),
  };
  expect(run).toMatchObject({ status: 'interrupted', error });
  expect(mock.requests).toHaveLength(1);
});

test('so must the shape that it asks for', async () => {
  const { host } = await hostWithModel(['{}']);
  const format = '{"type": "object", "title": open("/dev/urandom", "rb").read(8).hex()}';
  const { id } = await runOf(
    host,
    python('dice', `llm("Rate", response_format=${format})`, 'return ask_user("More?")'),
  );
  const run = await settle(host, host.runs.answer({ id, answer: 'yes' }));
  expect(run.error).toMatchObject({ code: 'diverged', trace: expect.stringContaining('schema.title') });
});
