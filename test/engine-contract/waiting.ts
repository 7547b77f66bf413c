import { expect, test } from 'vitest';
import { appendTask, colossus, processOf, python } from '../programs';
import { failsWith, logOf, runOf, settle } from '../runs';
import { stage, step } from '../workflows';
import type { Open } from './engine';

const afterGate = { after: { gate: 'approved' } };

export function waiting(open: Open) {
  test('a question waits in the inbox, and takes only an answer that fits', async () => {
    const host = await open();
    const question = { id: 'count', type: 'wait_for_input', prompt: 'How many?', schema: { type: 'integer' } };
    const { id, status } = await runOf(host, colossus('counter', [question]));
    expect(status).toBe('waiting');
    expect(await host.runs.inbox()).toMatchObject([{ runId: id, kind: 'question', question: { prompt: 'How many?' } }]);
    await failsWith(host.runs.answer({ id, answer: 'three' }), 'invalid_answer');

    expect((await settle(host, host.runs.answer({ id, answer: 0 }))).output).toEqual({ count: 0 });
    expect(await host.runs.inbox()).toEqual([]);
    await failsWith(host.runs.answer({ id, answer: 4 }), 'not_waiting');
  });

  test('Python goes on from a question without repeating what came before it', async () => {
    const host = await open();
    const program = python(
      'asker',
      'write("log.txt", "a\\n", "append")',
      'return ask_user("Name?") + ask_user("Age?")',
    );
    const { id } = await runOf(host, program, { allow: ['write'] });
    await settle(host, host.runs.answer({ id, answer: 'Ada' }));
    const run = await settle(host, host.runs.answer({ id, answer: '36' }));
    expect([run.output, logOf(run)]).toEqual(['Ada36', ['a']]);
  });

  test('of two open approvals, each is answered by its key', async () => {
    const host = await open();
    const both = step.parallel('both', 2, [step.approval('left')], [step.approval('right')]);
    const { id, waits } = await runOf(host, colossus('pair', [both]));
    const keyOf = (name: string) => waits.find(({ key }) => key.endsWith(name))?.key;
    await failsWith(host.runs.answer({ id, answer: true }), 'ambiguous_call');
    const half = await settle(host, host.runs.answer({ id, key: keyOf('right'), answer: true }));
    expect(half.waits.map(({ key }) => key)).toEqual([keyOf('left')]);
    const run = await settle(host, host.runs.answer({ id, answer: { approved: false, note: 'Too soon.' } }));
    expect(run.error).toMatchObject({ code: 'approval_rejected', message: expect.stringContaining('Too soon.') });
  });

  test('an approval that expires is not approved', async () => {
    const host = await open();
    const stages = [stage.gate('gate', { expiresInMs: 200 }), appendTask('sent', afterGate)];
    const { id } = await runOf(host, processOf('hasty', stages), { allow: ['write'] });
    await expect.poll(async () => (await host.runs.settled(id)).status).toBe('failed');
    const run = await host.runs.show({ id });
    expect(run.error?.data).toEqual({ outcomes: { gate: 'expired', sent: 'skipped' } });
    expect(logOf(run)).toEqual([]);
  });

  test('a signal that comes early is kept', async () => {
    const host = await open();
    const { id } = await runOf(host, processOf('early', [stage.gate('gate'), stage.signal('paid', afterGate)]));
    expect((await settle(host, host.runs.signal({ id, type: 'paid', payload: 12 }))).status).toBe('waiting');
    expect((await settle(host, host.runs.answer({ id, answer: true }))).output).toMatchObject({
      results: { paid: 12 },
    });
  });

  test('a signal must match in type and correlation key', async () => {
    const host = await open();
    const { id, waits } = await runOf(host, processOf('order', [stage.signal('paid', { correlationKey: 'order-7' })]));
    expect(waits).toMatchObject([{ kind: 'signal', type: 'paid', correlationKey: 'order-7' }]);
    expect(await host.runs.inbox()).toEqual([]);
    await host.runs.signal({ id, type: 'paid' });
    await host.runs.signal({ id, type: 'paid', correlationKey: 'order-8' });
    const unmoved = await settle(host, host.runs.signal({ id, type: 'sent', correlationKey: 'order-7' }));
    expect(unmoved.status).toBe('waiting');
    expect(await host.runs.signals({ id })).toEqual({
      expected: [{ type: 'paid', correlationKey: 'order-7' }],
      others: false,
    });
    const run = await settle(host, host.runs.signal({ id, type: 'paid', correlationKey: 'order-7', payload: 'yes' }));
    expect(run.output).toMatchObject({ results: { paid: 'yes' } });
    expect(run.untakenSignals).toEqual([
      { type: 'paid' },
      { type: 'paid', correlationKey: 'order-8' },
      { type: 'sent', correlationKey: 'order-7' },
    ]);
  });

  test('a signal sent twice under one key counts once, and the key takes no other', async () => {
    const host = await open();
    const second = stage.signal('again', { signalType: 'tick', after: { tick: 'signal_received' } });
    const { id } = await runOf(host, processOf('ticks', [stage.signal('tick'), second]));
    const first = { id, type: 'tick', payload: 1, idempotencyKey: 'tick-1' };
    await host.runs.signal(first);
    expect((await settle(host, host.runs.signal(first))).status).toBe('waiting');
    await failsWith(host.runs.signal({ ...first, payload: 2 }), 'idempotency_conflict');

    const last = { ...first, payload: 2, idempotencyKey: 'tick-2' };
    expect((await settle(host, host.runs.signal(last))).output).toMatchObject({ results: { tick: 1, again: 2 } });
    expect((await host.runs.signal(last)).status).toBe('completed');
  });

  test('a timer never fires early, and needs nobody', async () => {
    const host = await open();
    const run = await runOf(host, processOf('nap', [stage.wait('nap', 1_200)]));
    expect(run.status).toBe('completed');
    expect((run.finishedAt ?? 0) - run.createdAt).toBeGreaterThanOrEqual(1_200);
  });
}
