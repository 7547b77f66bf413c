import { expect, test } from 'vitest';
import type { PastCall } from '#shared/reuse/past';
import { testHost } from '#test/host';
import { startAfter } from '#test/pasts';
import { append, colossus, hold, typescript } from '#test/programs';
import { logged, logOf, release, requestFor, runOf, settle } from '#test/runs';
import { query } from '#test/storage';
import { step } from '#test/workflows';

const ALLOW = { allow: ['write' as const, 'command' as const] };

test('a call that a child took in another process is not taken again', async () => {
  const host = testHost();
  const first = await runOf(host, colossus('job', [append('same')]), ALLOW);
  const programs = {
    ...typescript('job', "await Promise.all([runProgram('here', {}), runProgram('there', {})]);"),
    ...colossus('here', [hold('held'), append('same')]),
    ...colossus('there', [step.approval('go'), append('same')]),
  };
  const { id } = await startAfter(host, first, programs);
  await expect.poll(() => host.runs.waitsOf(id)).toHaveLength(2);
  await host.runs.consent({ id, decision: 'once' });
  await logged(first, 'same', 'held');
  const [{ runId }] = host.runs.waitsOf(id);
  await expect.poll(async () => (await host.runs.show({ id: runId })).status).toBe('waiting');

  const other = testHost({ home: host.home });
  expect(await settle(other, other.runs.answer({ id: runId, answer: true }))).toMatchObject({ reused: { count: 1 } });
  release(first);
  expect(await host.runs.settled(id)).toMatchObject({ status: 'completed', reused: { count: 1 } });
  expect(logOf(first)).toEqual(['same', 'held', 'same']);
});

test('a past is kept without its conversations, and goes with its run', async () => {
  const host = testHost();
  const past = Array.from(
    { length: 10_000 },
    (_, index): PastCall => ({
      ...{ id: `${index}`, within: '', kind: 'effect', tool: 'model_request', inputDigest: `${index}` },
      ...{ label: 'Ask', time: index, isEffect: false, result: { value: 'The same long reply. '.repeat(100) } },
      get input(): never {
        throw new Error('A conversation was unpacked.');
      },
    }),
  );
  const kept = () => query(host.home, 'SELECT count(*) AS calls, max(length(call)) < 400 AS isSmall FROM past_calls');
  const run = await settle(host, host.runs.startWith(requestFor(colossus('job', [append('a')]), ALLOW), { past }));
  expect(run).toMatchObject({ status: 'completed', reused: { count: 0 } });
  expect(kept()).toEqual([{ calls: 10_000, isSmall: 1 }]);
  await host.runs.remove({ ids: [run.id] });
  expect(kept()).toMatchObject([{ calls: 0 }]);
  expect(query(host.home, 'SELECT 1 FROM past_marks UNION SELECT 1 FROM content')).toEqual([]);
});
