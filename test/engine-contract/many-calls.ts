import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { testHost } from '../host';
import { startMockProvider } from '../mock-provider';
import { colossus, holding, typescript } from '../programs';
import { logged, logOf, release, requestFor, runOf, settle, timeline } from '../runs';
import { step } from '../workflows';
import type { Open } from './engine';

const ALLOW = { allow: ['write', 'command'] };

const held = (line: string) => `bash(${JSON.stringify(holding(line).command)})`;

export function manyCalls(open: Open) {
  test('model calls overlap up to the bound, and questions and timers take none of its room', async () => {
    const { effectsAtOnce } = LIMITS;
    let letGo = () => {};
    const hold = new Promise<void>((resolve) => (letGo = resolve));
    const mock = await startMockProvider(({ body }) => ({ text: `re ${body.messages.at(-1).content}`, hold }));
    onTestFinished(mock.close);
    const host = await open({ env: mock.env() });
    const program = typescript(
      'fan',
      `const count = (length) => Array.from({ length }, (_, n) => String(n));
      for (const n of count(${effectsAtOnce})) Promise.race([sleep(3_600_000), waitForSignal('never')]);
      return Promise.all(count(${effectsAtOnce + 4}).map((n) => llm(n)));`,
    );
    const { id } = await host.runs.start(requestFor(program));
    await expect.poll(() => mock.requests).toHaveLength(effectsAtOnce);
    await expect.poll(async () => (await host.runs.show({ id })).stepCount).toBe(3 * effectsAtOnce);
    const asked = mock.requests.map(({ body }) => Number(body.messages.at(-1).content));
    expect(Math.max(...asked)).toBe(effectsAtOnce - 1);
    letGo();
    const { output, warnings } = await host.runs.settled(id);
    expect([output, warnings]).toEqual([Array.from({ length: effectsAtOnce + 4 }, (_, n) => `re ${n}`), undefined]);
    expect((await host.runs.steps({ id })).at(-1)).toMatchObject({
      label: 'Ask a model',
      subject: expect.stringMatching(/^\d+$/),
    });
  });

  test('a replay has the first order of results, clock and random numbers, and passes over a finished step', async () => {
    const host = await open();
    const program = typescript(
      'racing',
      `const seen = [Date.now(), Math.random()];
      const see = (what) => () => seen.push(what, Date.now(), crypto.randomUUID());
      let bodies = 0;
      const saved = step('Count', async () => (await log('inside'), ++bodies + Math.random()));
      await Promise.all([${held('slow')}.then(see('slow')), waitForSignal('go').then(see('signal')).then(() => log('signal')), saved]);
      // It is slow to react, while other results are ready.
      await Promise.all([1, 2, 3].map((n) => sleep(n).then(see(n)).then(() => { for (let i = 0; i < 2e5; i++); })));
      seen.push(await saved);
      await approve('Go on?', seen);
      await log('last');
      return { seen, bodies };`,
    );
    const started = await host.runs.start(requestFor(program, ALLOW));
    const { id } = started;
    await logged(started, 'inside', 'slow');
    await host.runs.signal({ id, type: 'go' });
    await logged(started, 'inside', 'slow', 'signal');
    release(started);
    await expect.poll(async () => (await host.runs.show({ id })).waits).toMatchObject([{ kind: 'question' }]);
    const { details: seen } = (await host.runs.show({ id })).waits[0].question;
    expect([seen[2], seen[5]]).toEqual(['signal', 'slow']);
    expect(seen[6]).toBeGreaterThan(seen[0]);
    expect((await settle(host, host.runs.answer({ id, answer: true }))).output).toMatchObject({ seen });

    // A re-run replays in a new process, on either engine.
    const { number } = (await host.runs.steps({ id })).at(-1);
    const again = await settle(host, host.runs.rerun({ id, fromStep: number, allow: ['write'] }));
    expect(again.output).toEqual({ seen, bodies: 0 });
    expect(logOf(again).slice(2)).toEqual(['signal', 'last', 'last']);
  });

  test('timers fire in their order, and any number can stand for never', async () => {
    const host = await open();
    const program = typescript(
      'patient',
      `const fired = [];
      await Promise.all(Array.from({ length: 30 }, (_, n) => sleep(n % 3).then(() => fired.push(n % 3 * 10 + Math.floor(n / 3)))));
      const never = [Number.MAX_SAFE_INTEGER, 1e17, Number.MAX_VALUE].flatMap((timeoutMs) =>
        [sleep(timeoutMs), waitForSignal('never', { timeoutMs }), runProgram('idle', {}, { timeoutMs })]);
      return Promise.race([approve('Go on?').then(() => fired), Promise.all(never)]);`,
    );
    const { id } = await runOf(host, { ...program, ...colossus('idle', [step.approval('go')]) });
    await expect.poll(async () => (await host.runs.show({ id })).waits).toHaveLength(10);
    for (const { runId, key, kind } of (await host.runs.settled(id)).waits)
      if (kind === 'question') await host.runs.answer({ id: runId, key, answer: true });
    expect((await host.runs.settled(id)).output).toEqual(Array.from({ length: 30 }, (_, n) => n));
  });

  test('a program that returns early has its effects finished, its waits withdrawn, and a warning', async () => {
    const host = await open();
    const program = typescript(
      'hasty',
      `clearTimeout(setTimeout(() => log('cleared'), 1));
      setTimeout(() => log('late'), 3_600_000);
      const first = await Promise.race([ask('Who?'), sleep(1).then(() => 'nobody')]);
      log('forgotten').then(() => log('next'));
      bash('exit 3');
      return first;`,
    );
    const { id } = await host.runs.start(requestFor(program, ALLOW));
    // Until its short timer fires, it may count as waiting for its question.
    await expect.poll(async () => (await host.runs.show({ id })).status).toBe('completed');
    const run = await host.runs.show({ id });
    expect(run).toMatchObject({ output: 'nobody', waits: [] });
    expect(run.warnings).toEqual([expect.stringMatching(/without waiting for .*"write", which was finished/)]);
    expect(logOf(run)).toEqual(['forgotten']);
    expect(await timeline(host, run)).toContain('Question cancelled');
  });

  test('an abort withdraws a question, and warns of an effect that it came too late for', async () => {
    const unanswered: ServerResponse[] = [];
    const server = createServer((_, response) => void unanswered.push(response));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const { home, connections } = testHost();
    await connections.add({ name: 'shop', url: `http://127.0.0.1:${server.address().port}`, auth: 'none' });
    const host = await open({ home, workerHome: home });
    const program = typescript(
      'aborting',
      `const stop = new AbortController();
      const { signal } = stop;
      const order = connection('shop').fetch('/orders', { method: 'POST', signal });
      const calls = Promise.allSettled([ask('Who?', { signal }), order]);
      await waitForSignal('stop');
      stop.abort();
      const names = (await calls).map(({ reason }) => reason.name);
      await log('aborted');
      await waitForSignal('end');
      return names;`,
    );
    const run = await host.runs.start(requestFor(program, { allow: ['write', 'network'] }));
    const { id } = run;
    await expect.poll(() => unanswered).toHaveLength(1);
    await host.runs.signal({ id, type: 'stop' });
    await logged(run, 'aborted');
    unanswered[0].end();
    await expect.poll(async () => (await host.runs.show({ id })).warnings).toHaveLength(1);
    expect((await host.runs.settled(id)).waits).toMatchObject([{ kind: 'signal', type: 'end' }]);
    expect(await settle(host, host.runs.signal({ id, type: 'end' }))).toMatchObject({
      output: ['AbortError', 'AbortError'],
      warnings: [expect.stringContaining('aborted "fetch" when it was already under way')],
    });
    expect(unanswered).toHaveLength(1);
  });

  test('a cancel ends a program that has calls open, whatever it catches', async () => {
    const host = await open();
    const program = typescript(
      'stubborn',
      `await Promise.allSettled([${held('held')}, step('Ask', () => ask('Who?'))]);
      await log('after');`,
    );
    const run = await host.runs.start(requestFor(program, ALLOW));
    await logged(run, 'held');
    expect(await settle(host, host.runs.cancel({ id: run.id }))).toMatchObject({ status: 'cancelled', waits: [] });
    expect(logOf(run)).toEqual(['held']);
  });
}
