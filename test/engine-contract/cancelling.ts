import { expect, test } from 'vitest';
import { append, appendTask, call, colossus, hold, processOf, task } from '../programs';
import { failsWith, logged, logOf, requestFor, runOf, settle } from '../runs';
import { stage, step } from '../workflows';
import type { Open } from './engine';

const BOOKING = [
  appendTask('flight'),
  appendTask('hotel', { after: { flight: 'succeeded' } }),
  stage.gate('confirm', { after: { hotel: 'succeeded' } }),
  appendTask('car', { after: { confirm: 'approved' } }),
  ...['flight', 'hotel', 'car'].map((id) => appendTask(`undo-${id}`, { compensationForStageId: id })),
];

export function cancelling(open: Open) {
  test('a cancelled run stays cancelled, and cannot be approved', async () => {
    const host = await open();
    const { id } = await runOf(host, colossus('asks', [step.approval('go'), append('a')]), { allow: ['write'] });
    const run = await settle(host, host.runs.cancel({ id }));
    expect(run).toMatchObject({ status: 'cancelled', waits: [] });
    expect(await host.runs.inbox()).toEqual([]);
    await failsWith(host.runs.answer({ id, answer: true }), 'not_waiting');
    expect((await settle(host, host.runs.resume({ id }))).status).toBe('cancelled');
    expect(logOf(run)).toEqual([]);
  });

  test('a cancel stops a command in a child, and nothing starts after it', async () => {
    const host = await open();
    const programs = {
      ...colossus('parent', [call('inner', 'child'), append('parent')]),
      ...colossus('child', [hold('held'), append('child')]),
    };
    const run = await host.runs.start(requestFor(programs, { allow: ['write', 'command'] }));
    await logged(run, 'held');
    await settle(host, host.runs.cancel({ id: run.id }));
    expect((await host.runs.list({})).map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
    expect(logOf(run)).toEqual(['held']);
  });

  test('a cancel undoes the tasks that succeeded, last first, and only once', async () => {
    const host = await open();
    const { id } = await runOf(host, processOf('trip', BOOKING), { allow: ['write'] });
    await Promise.all([1, 2].map(() => host.runs.cancel({ id, idempotencyKey: 'stop' })));
    const run = await host.runs.settled(id);
    expect(run.status).toBe('cancelled');
    expect((await host.runs.cancel({ id, idempotencyKey: 'stop' })).status).toBe('cancelled');
    await failsWith(host.runs.signal({ id, type: 'other', idempotencyKey: 'stop' }), 'idempotency_conflict');
    expect(logOf(run)).toEqual(['flight', 'hotel', 'undo-hotel', 'undo-flight']);
  });

  test('compensation needs its own consent', async () => {
    const host = await open();
    const stages = [
      task('book', 'tool:echo', { text: 'booked' }),
      stage.gate('confirm', { after: { book: 'succeeded' } }),
      appendTask('undo', { compensationForStageId: 'book' }),
    ];
    const { id } = await runOf(host, processOf('trip', stages));
    const asking = await settle(host, host.runs.cancel({ id }));
    expect(asking).toMatchObject({ status: 'waiting', cancelling: true, waits: [{ kind: 'consent' }] });
    const run = await settle(host, host.runs.consent({ id, decision: 'once' }));
    expect([run.status, logOf(run)]).toEqual(['cancelled', ['undo']]);
  });

  test('a cancel changes nothing in a run that has ended', async () => {
    const host = await open();
    const run = await runOf(host, colossus('done', [step.emit('out')]));
    expect(await settle(host, host.runs.cancel({ id: run.id }))).toEqual(run);
  });
}
