import { expect, test } from 'vitest';
import { typescript } from '../programs';
import { logOf, requestFor, runOf, settle, timeline } from '../runs';
import { clientOf, newQueue, operatorOf, startWorker } from './team';

const program = typescript(
  'long',
  `const seen = [];
  const see = (what) => void seen.push(what, Date.now(), Math.random());
  await Promise.all([step('First', () => log('step')).then(() => see('step')), log('beside').then(() => see('beside'))]);
  await approve('Go on?', seen);
  await Promise.all(Array.from({ length: 100 }, (_, n) => log(n).then(() => see(n))));
  await approve('Finish?', seen);
  return seen;`,
);

test('a TypeScript program goes on alike on another worker, and in a fresh history', async () => {
  const server = newQueue();
  const request = requestFor(program, { allow: ['write'] });
  const settings = { workdirs: [request.workdir] };
  const host = await clientOf(server);
  let worker = await startWorker(server, settings);
  let run = await settle(host, host.runs.start(request));
  const shown = [];
  while (run.status === 'waiting') {
    shown.push(run.waits[0].question.details);
    await worker.stop();
    worker = await startWorker(server, settings);
    run = await settle(host, host.runs.answer({ id: run.id, answer: true }));
  }
  expect(run).toMatchObject({ status: 'completed', output: shown[1] });
  expect(shown[1].slice(0, 6)).toEqual(shown[0]);
  expect([logOf(run).length, new Set(logOf(run)).size]).toEqual([102, 102]);
  const { events } = await operatorOf(server).getHandle(run.id).fetchHistory();
  expect(events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId).toBeTruthy();
});

test('a TypeScript program that is busy can be cancelled', async () => {
  const server = newQueue();
  await startWorker(server);
  const host = await clientOf(server);
  const { id } = await runOf(host, typescript('spins', `await approve('Go?'); for (;;);`));
  await host.runs.answer({ id, answer: true });
  await expect.poll(() => host.runs.show({ id }).then((run) => timeline(host, run))).toEqual(['Approval completed']);
  expect((await settle(host, host.runs.cancel({ id }))).status).toBe('cancelled');
});
