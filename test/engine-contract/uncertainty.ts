import { expect, test } from 'vitest';
import { append, colossus } from '../programs';
import { failsWith, logOf, release, runOf, settle } from '../runs';
import { step } from '../workflows';
import type { Open } from './engine';

/** It has its effect, and then outlasts its time-out while `hold` exists. Its label would allow a retry. */
const COMMAND = 'echo send >> log.txt; seq 9000; while [ -e hold ]; do sleep 0.05; done';
const SLOW = step.tool('send', 'bash', { command: COMMAND, timeout: 2_000 }, { idempotency: 'send-once' });
const PRINTED = expect.stringMatching(/^1\n2\n.*\n\[27893 characters left out.\]\n.*\n9000\n$/s);

export function uncertainty(open: Open) {
  async function uncertainRun() {
    const host = await open();
    const run = await runOf(host, colossus('sender', [SLOW, append('after')]), { allow: ['write', 'command'] });
    return { host, run, id: run.id };
  }

  test('a time-out is no proof that nothing happened: the run waits until it is marked done', async () => {
    const { host, run, id } = await uncertainRun();
    const doubt = {
      kind: 'uncertain',
      key: 'send',
      trace: PRINTED,
      preview: { text: expect.stringContaining(COMMAND) },
    };
    expect(run).toMatchObject({ status: 'uncertain', waits: [doubt] });
    expect((await host.runs.graph(run)).nodes).toMatchObject({ send: 'uncertain' });
    expect(await host.runs.inbox()).toEqual(run.waits);
    expect((await settle(host, host.runs.resume({ id }))).status).toBe('uncertain');

    const done = await settle(host, host.runs.resolve({ id, as: 'done', result: 'receipt 7' }));
    expect(done).toMatchObject({ status: 'completed', output: { send: { text: 'receipt 7' } } });
    expect(logOf(run)).toEqual(['send', 'after']);
    const { doubt: kept } = await host.runs.step({ id, number: 1 });
    expect(kept).toEqual({ reason: expect.stringContaining('stopped after 2000 ms'), trace: PRINTED });
    await failsWith(host.runs.resolve({ id, as: 'retry' }), 'not_waiting');
  });

  test('a retry is a second attempt under the same idempotency key', async () => {
    const { host, run, id } = await uncertainRun();
    release(run);
    expect((await settle(host, host.runs.resolve({ id, as: 'retry' }))).status).toBe('completed');
    expect(logOf(run)).toEqual(['send', 'send', 'after']);
    const attempts = await Promise.all([1, 2].map((number) => host.runs.step({ id, number })));
    expect(attempts).toMatchObject([1, 2].map((attempt) => ({ attempt, idempotencyKey: `send-once:${id}:send` })));
  });

  test('an effect that is marked as failed is not retried', async () => {
    const { host, run, id } = await uncertainRun();
    const failed = await settle(host, host.runs.resolve({ id, as: 'fail' }));
    expect(failed).toMatchObject({ status: 'failed', error: { code: 'marked_failed' } });
    expect(logOf(run)).toEqual(['send']);
  });

  test('an uncertain run can be cancelled', async () => {
    const { host, run, id } = await uncertainRun();
    expect(await settle(host, host.runs.cancel({ id }))).toMatchObject({ status: 'cancelled', waits: [] });
    expect(logOf(run)).toEqual(['send']);
  });
}
