import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PAGE_QUERY } from '#host/runs/temporal/protocol';
import { testHost } from '../host';
import { colossus } from '../programs';
import { requestFor, runOf, settle } from '../runs';
import { step } from '../workflows';
import { clientOf, flagsFor, newQueue, operatorOf, spawnWorker, startWorker } from './team';

const TWO_QUESTIONS = colossus('asks', [step.approval('first'), step.approval('second')]);

test('a run that is read while its worker is being replaced still takes its answers', async () => {
  const server = newQueue();
  const doomed = await spawnWorker(flagsFor(server));
  const host = await clientOf(server);
  const { id } = await runOf(host, TWO_QUESTIONS);
  const next = await startWorker(server);
  // With its mirror current, the answer goes out with no query of its own.
  await host.runs.show({ id });
  await doomed.kill();

  // Each waits two seconds for the dead worker. So the query reaches the next one first, with the answer in its history.
  const reading = operatorOf(server).getHandle(id).query(PAGE_QUERY, { after: 0, offset: 0 });
  const answering = delay(700).then(() => settle(host, host.runs.answer({ id, answer: true })));
  await Promise.allSettled([reading]);
  expect(await answering).toMatchObject({ status: 'waiting', waits: [{ key: 'second' }] });

  await next.stop();
  await startWorker(server);
  await host.runs.answer({ id, answer: true });
  await expect.poll(async () => (await host.runs.show({ id })).status).toBe('completed');
});

test('a waiting run that no worker has in memory can be read, and its worker has no complaint', async () => {
  const server = newQueue();
  const starter = await clientOf(server);
  const { id } = await starter.runs.start(requestFor(TWO_QUESTIONS));
  await starter.close();
  const first = await startWorker(server);
  const history = async () => (await operatorOf(server).getHandle(id).fetchHistory()).events;
  await expect
    .poll(async () => (await history()).some((event) => event.workflowTaskCompletedEventAttributes))
    .toBe(true);
  await first.stop();

  const next = await spawnWorker(flagsFor(server));
  const run = await testHost({ home: starter.home }).runs.settled(id);
  expect(run).toMatchObject({ status: 'waiting', waits: [{ key: 'first' }], remote: { notice: undefined } });
  expect((await history()).filter((event) => event.workflowTaskFailedEventAttributes)).toEqual([]);
  expect(
    (await history()).flatMap((event) => event.workflowExecutionSignaledEventAttributes?.signalName ?? []),
  ).toEqual(['wake']);
  await next.kill('SIGTERM');
  expect(next.stderr()).not.toMatch(/WARN|ERROR/);
});
