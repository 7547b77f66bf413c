import { expect, onTestFinished, test } from 'vitest';
import { testHost } from '#test/host';
import { startMockProvider } from '#test/mock-provider';
import { colossus, processOf, task } from '#test/programs';
import { runOf, settle } from '#test/runs';
import { query } from '#test/storage';

test('a child that goes on from the spending limit a day later has its full time', async () => {
  const mock = await startMockProvider(['Fine.']);
  onTestFinished(mock.close);
  const host = testHost({ env: mock.env('openai') });
  await host.models.setLimit({ monthlyLimitUsd: 0 });
  const { id } = await runOf(host, {
    ...processOf('order', [task('job', 'program:asker', {}, { timeoutMs: 3_600_000 })]),
    ...colossus('asker', [{ id: 'ask', type: 'agent', prompt: 'Well?' }]),
  });
  query(host.home, 'UPDATE runs SET started_at = started_at - 86400000');

  await host.models.setLimit({ monthlyLimitUsd: null });
  expect((await settle(host, host.runs.resume({ id }))).status).toBe('completed');
});
