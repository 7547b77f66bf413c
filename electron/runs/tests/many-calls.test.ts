import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { headlessPlatform } from '#host/system/headless-platform';
import { LIMITS } from '#shared/limits';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { typescript } from '#test/programs';
import { logged, logOf, requestFor, runOf, settle, timeline } from '#test/runs';

const WRITE = { allow: ['write'] };

test('effects that wait for consent leave room for the others, and bring only a few notifications', async () => {
  const notices = [];
  const host = testHost({ platform: { ...headlessPlatform(tempFolder()), notify: (notice) => notices.push(notice) } });
  const count = LIMITS.effectsAtOnce + 1;
  const body = `await Promise.all([...Array.from({ length: ${count} }, () => bash('true')), log('free')]);`;
  const run = await runOf(host, typescript('asking', body), WRITE);
  expect([run.waits.length, logOf(run), notices.length]).toEqual([count, ['free'], 3]);
  const { key } = run.waits[0];
  expect((await settle(host, host.runs.consent({ id: run.id, key, decision: 'run' }))).status).toBe('completed');
});

test('after a failure, no effect that still queues is begun', async () => {
  const body = `await Promise.all([sleep(-1), ...Array.from({ length: 200 }, (_, n) => log(n))]);`;
  const run = await runOf(testHost(), typescript('failing', body), WRITE);
  expect([run.status, logOf(run)]).toEqual(['failed', []]);
});

test('a step that failed fails alike on a resume, and one that waited goes on', async () => {
  const body = `const bodies = [];
    const failed = await step('Fail', async () => { bodies.push('fail'); await log('failed'); throw new Error('No.'); }).catch(({ message }) => message);
    const name = await step('Outer', async () => {
      await step('Inner', async () => void bodies.push('inner', await log('inner')));
      return ask('Who?');
    });
    return [failed, name, bodies];`;
  const host = testHost();
  const { id } = await runOf(host, typescript('steps', body), WRITE);
  const run = await settle(host, host.runs.answer({ id, answer: 'Ada' }));
  expect([run.output, logOf(run)]).toEqual([
    [expect.stringContaining('No.'), 'Ada', []],
    ['failed', 'inner'],
  ]);
  const steps = (await host.runs.steps({ id })).map(({ key, kind, status }) => `${key} ${kind} ${status}`);
  expect(steps).toEqual([
    ...['1/1 effect completed', '1 step failed'],
    ...['2/1/1 effect completed', '2/1 step completed', '2/2 ask completed', '2 step completed'],
  ]);
});

test('a cancel does not wait for a program that is busy while other results are ready', async () => {
  const body = `await Promise.race([log('a'), log('b'), ask('Who?')]); for (;;);`;
  const host = testHost();
  const run = await host.runs.start(requestFor(typescript('spins', body), WRITE));
  await logged(run, 'a', 'b');
  const cancelled = await settle(host, host.runs.cancel({ id: run.id }));
  expect(cancelled).toMatchObject({ status: 'cancelled', waits: [] });
  expect((await host.runs.steps({ id: run.id })).map(({ status }) => status).sort()).toEqual([
    'cancelled',
    'completed',
    'completed',
  ]);
});

test('a cancel does not run a waiting program again', async () => {
  const host = testHost();
  const { id } = await runOf(host, typescript('waits', `await log('a'); await step('Ask', () => ask('Who?'));`), WRITE);
  // Stands for a program that would compute for a long time before it came to its question again.
  const { code } = host.formats.get('typescript');
  const stop = new AbortController();
  const receive = () => once(stop.signal, 'abort').then(() => Promise.reject(stop.signal.reason));
  const close = async () => {
    stop.abort();
    return '';
  };
  vi.spyOn(code, 'start').mockResolvedValue({ send() {}, receive, cancel() {}, close });
  const run = await settle(host, host.runs.cancel({ id }));
  expect(run).toMatchObject({ status: 'cancelled', waits: [] });
  expect(await timeline(host, run)).toEqual(['write log.txt completed', 'Question cancelled']);
});

test('timers that fell due while nothing ran fire in the order of their times', async () => {
  const body = `const fired = [];
    await Promise.all([3, 1, 2, 1].map((hours, n) => sleep(hours * 3_600_000).then(() => fired.push(n))));
    return fired;`;
  const host = testHost();
  const { id } = await host.runs.start(requestFor(typescript('timers', body)));
  await expect.poll(async () => (await host.runs.show({ id })).status).toBe('waiting');
  vi.setSystemTime(Date.now() + 4 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await host.runs.settled(id)).output).toEqual([1, 3, 2, 0]);
});
