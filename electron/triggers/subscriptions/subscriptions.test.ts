import { mkdirSync, rmdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { workflow } from '#test/catalog';
import { startMockProvider } from '#test/mock-provider';
import { echoFile, triggerHost } from '#test/triggers';
import { from, register, step } from '#test/workflows';

const A = { kind: 'subscription', id: 'a' } as const;
const FINISHED = { kind: 'subscription', eventType: 'run.finished.v1' } as const;

type Host = Awaited<ReturnType<typeof triggerHost>>;

async function run({ runs, workdir }: Host, name = 'echo') {
  return runs.settled((await runs.start({ program: { name }, input: {}, workdir })).id);
}

/** Ticks and runs until nothing is left, and gives every run, newest first. */
async function drain({ triggers, runs }: Host) {
  while (await triggers.catchUp())
    for (const { id } of await runs.list({ statuses: ['queued'] })) await runs.settled(id);
  return runs.list({ limit: 1000 });
}

test('a resident host answers each later run of the chosen program once, with the event as input', async () => {
  const host = await triggerHost({ resident: true });
  await register(host, workflow('build'));
  await register(host, workflow('build-docs', { calls: ['build@1'] }));
  await run(host, 'build');
  await host.add({ ...FINISHED, of: 'build' });
  await run(host, 'build-docs');
  const { id } = await run(host, 'build');

  await expect.poll(async () => (await host.triggers.show(A)).history).toMatchObject([{ runStatus: 'completed' }]);
  const [answer] = await host.runs.list({ program: 'echo' });
  expect((await host.runs.show(answer)).input).toMatchObject({
    subscription_id: 'a',
    idempotency_key: `subscription:a:run:${id}`,
    event: {
      event_type: 'run.finished.v1',
      stream_id: 'program:build',
      payload: { run_id: id, status: 'completed', output: { out: 'one' } },
    },
  });
});

test('a run that goes on from the spending limit ends twice, and each ending is an event', async () => {
  const mock = await startMockProvider(['Fine.']);
  onTestFinished(mock.close);
  const host = await triggerHost({ env: mock.env('openai') });
  await register(host, echoFile('asker', {}, [{ id: 'ask', type: 'agent', prompt: 'Well?' }]));
  await host.add({ ...FINISHED, of: 'asker' });
  await host.models.setLimit({ monthlyLimitUsd: 0 });
  const { id } = await run(host, 'asker');
  await drain(host);
  await host.models.setLimit({ monthlyLimitUsd: null });
  await host.runs.settled((await host.runs.resume({ id })).id);

  const heard = await Promise.all((await drain(host)).slice(0, -1).map(host.runs.show));
  expect(heard.map(({ input }) => input.event.payload.status)).toEqual(['completed', 'failed']);
});

test('a failure, a publication and a stream prefix each match only their own events', async () => {
  const host = await triggerHost();
  await host.add({ ...FINISHED, eventType: 'run.failed.v1' }, { input: from('/event/payload/error/code') });
  const published = { ...FINISHED, eventType: 'program.published.v1', streamPrefix: 'program:br' } as const;
  await host.add(published, { id: 'b', input: from('/event/payload/program') });
  await register(host, workflow('fine'));
  await register(host, echoFile('broken', { outputs: false }, [step.emit('x')]));
  await run(host, 'fine');
  const { error } = await run(host, 'broken');
  const answers = (await drain(host)).filter(({ program }) => program === 'echo');
  const inputs = await Promise.all(answers.map(async (answer) => (await host.runs.show(answer)).input));
  expect(inputs.sort()).toEqual(['broken', error?.code].sort());
});

test('past events are delivered one a tick, and a subscription made again does not repeat them', async () => {
  const host = await triggerHost();
  await register(host, workflow('build'));
  for (const name of ['build', 'build', 'echo']) await run(host, name);
  const tick = async () => (await host.triggers.tickSubscriptions()).map(({ outcome }) => outcome).join();
  await host.add({ ...FINISHED, of: 'build', afterSequence: 0 });
  expect([await tick(), await tick(), await tick(), await tick()]).toEqual(['queued', 'queued', 'checkpointed', '']);
  await host.triggers.remove(A);
  await host.add({ ...FINISHED, of: 'build', afterSequence: 1 });
  expect(await tick()).toBe('duplicate');
});

test('a subscription never feeds itself, directly or through another', async () => {
  const host = await triggerHost();
  for (const id of ['a', 'b']) await host.add(FINISHED, { id, input: {} });
  await run(host);
  // The first run, then a, b, a → b and b → a.
  expect(await drain(host)).toHaveLength(5);
  const details = (await host.triggers.show(A)).history.map(({ detail }) => detail);
  expect(details).toEqual(expect.arrayContaining(['It would feed itself: a → a.', 'It would feed itself: a → b → a.']));
  await run(host);
  expect(await drain(host)).toHaveLength(10);
});

test('many subscriptions that hear each other stop at 100 runs from one event', async () => {
  const host = await triggerHost();
  for (const id of 'abcde') await host.add(FINISHED, { id, input: {} });
  await run(host);
  expect(await drain(host)).toHaveLength(101);
});

test('events wait behind a block, but not behind a pause', async () => {
  const host = await triggerHost();
  await register(host, workflow('build'));
  const workdir = `${host.workdir}/own`;
  mkdirSync(workdir);
  await host.add({ ...FINISHED, of: 'build' }, { workdir });
  await host.triggers.disable(A);
  await run(host, 'build');
  await host.triggers.enable(A);
  expect(await host.triggers.catchUp()).toBe(false);

  rmdirSync(workdir);
  await run(host, 'build');
  await host.triggers.catchUp();
  mkdirSync(workdir);
  await host.triggers.enable(A);
  await host.triggers.catchUp();
  expect(await host.outcomes('subscription')).toEqual(['queued', 'blocked']);
});

test('an event that the program refuses blocks the subscription, and is passed over when it is enabled', async () => {
  const host = await triggerHost();
  await register(host, echoFile('strict', { inputs: { type: 'object', additionalProperties: false } }));
  expect((await host.add(FINISHED, { program: 'strict' })).warning).toMatch(/does not take/);
  await run(host);
  expect(await host.triggers.tickSubscriptions()).toMatchObject([{ outcome: 'blocked' }]);
  await host.triggers.enable(A);
  expect(await host.triggers.catchUp()).toBe(false);
});
