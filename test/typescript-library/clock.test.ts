// Timers, and all else that must be the same when a run resumes.
import { expect, test } from 'vitest';
import { testHost } from '../host';
import { compareWithNode, lines } from '../like-node';
import { runOf, settle } from '../runs';

const start = (host, program) => runOf(host, { 'a.program.ts': program }, { input: {} });

async function toEnd(host, { id }) {
  await expect.poll(async () => (await host.runs.settled(id)).status).toMatch(/completed|failed/);
  return host.runs.settled(id);
}

const run = async (program, host = testHost()) => toEnd(host, await start(host, program));

test('timers fire, repeat and are cleared as in Node', () =>
  compareWithNode(
    lines(`
      { const seen = []; [30, 5, 1, 20, 1].forEach((ms, index) => setTimeout(() => seen.push(index), ms)); await pause(60); return seen }
      { const seen = []; for (const n of [1, 2]) setTimeout(async () => { seen.push(n); await null; await null; seen.push(-n) }, 1); await pause(5); return seen }
      new Promise((resolve) => setTimeout((...given) => resolve(given), undefined, 'a', 2))
      Promise.all([-1, NaN, '2', 0.5, null].map(pause))
      { let hasFired = false; clearTimeout(setTimeout(() => { hasFired = true }, 1)); clearTimeout(); await pause(5); return hasFired }
      { let hasFired = false; setTimeout(() => clearTimeout(second), 1); const second = setTimeout(() => { hasFired = true }, 1); await pause(5); return hasFired }
      { let count = 0; await new Promise((resolve) => { const id = setInterval(() => { if (++count === 3) resolve(clearInterval(id)) }, 1) }); await pause(10); return count }
      { const before = [Date.now(), performance.now()]; await pause(20); return [Date.now() - before[0] >= 15, performance.now() - before[1] >= 15] }
      { const s = AbortSignal.timeout(5), before = s.aborted; await pause(20); return [before, s.aborted, s.reason.name] }
      new Promise((resolve) => AbortSignal.timeout(5).addEventListener('abort', ({ target }) => resolve(target.reason.name)))`),
    'const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));',
    run,
  ));

test('a timer that is left does not hold the run, and one that throws fails it at its line', async () => {
  const host = testHost();
  const left = await run(
    'export default async () => { setInterval(() => {}, 86_400_000); await new Promise((end) => setTimeout(end)); return 1; };',
    host,
  );
  expect([left.output, left.warnings]).toEqual([1, undefined]);
  const thrown = await run("export default () => new Promise(() =>\n setTimeout(() => JSON.parse('{')));", host);
  expect(thrown.error).toMatchObject({ code: 'program_error', trace: expect.stringContaining('a.program.ts:2:') });
});

test('the clock, random numbers, local formats and a timer are the same after a restart', async () => {
  const first = testHost();
  const waiting = await start(
    first,
    `import { approve } from 'repertoire/program';
    export default async function () {
      await new Promise((resolve) => setTimeout(resolve, 5));
      const seen = [
        Date.now(), performance.now(), performance.timeOrigin, new File([], 'a').lastModified,
        Math.random(), crypto.randomUUID(), [...crypto.getRandomValues(new Uint32Array(2))],
        new Date().toLocaleString(), new Intl.DateTimeFormat(undefined, { second: 'numeric', fractionalSecondDigits: 3 }).format(),
      ];
      const isLate = new Promise((resolve) => setTimeout(resolve, 86_400_000, 'A day has passed.'));
      return [await Promise.race([isLate, approve('Go on?', seen)]), seen];
    }`,
  );
  const question = async () => (await first.runs.settled(waiting.id)).waits.find(({ kind }) => kind === 'question');
  await expect.poll(question).toBeDefined();
  const { key, question: asked } = await question();
  await first.close();
  const second = testHost({ home: first.home });
  await settle(second, second.runs.answer({ id: waiting.id, key, answer: { approved: true } }));
  expect((await toEnd(second, waiting)).output).toEqual([true, asked.details]);
});
