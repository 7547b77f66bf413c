import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { append, appendTask, call, colossus, processOf } from '../programs';
import { failsWith, logOf, programPath, requestFor, runOf, settle } from '../runs';
import { stage, step } from '../workflows';
import type { EngineHost, Open } from './engine';

export function reopening(open: Open) {
  async function reopen(host: EngineHost & { home: string }) {
    await host.close();
    return open({ home: host.home });
  }

  test('a completed run keeps its result and its key, and resuming it repeats nothing', async () => {
    const first = await open();
    const request = requestFor(colossus('once', [append('a')]), { allow: ['write'], idempotencyKey: 'form-1' });
    const run = await settle(first, first.runs.start(request));
    const host = await reopen(first);
    expect(await settle(host, host.runs.resume({ id: run.id }))).toEqual(run);
    expect((await host.runs.start(request)).id).toBe(run.id);
    expect(logOf(run)).toEqual(['a']);
  });

  test('the same approval still waits, and the run goes on although its source and its child are gone', async () => {
    const first = await open();
    const path = programPath({
      ...colossus('parent', [append('a'), step.approval('go'), call('inner', 'child')]),
      ...colossus('child', [append('b')]),
    });
    const run = await runOf(first, {}, { program: { path }, allow: ['write'] });
    rmSync(dirname(path), { recursive: true });
    const host = await reopen(first);
    expect(await host.runs.inbox()).toEqual(run.waits);
    expect((await settle(host, host.runs.answer({ id: run.id, answer: true }))).status).toBe('completed');
    expect(logOf(run)).toEqual(['a', 'b']);
  });

  test('of two waiting runs, the cancelled one stays cancelled and the other still waits', async () => {
    const first = await open();
    const program = colossus('asks', [step.approval('go')]);
    const [dropped, kept] = [await runOf(first, program), await runOf(first, program)];
    await first.runs.cancel({ id: dropped.id });
    const host = await reopen(first);
    await failsWith(host.runs.answer({ id: dropped.id, answer: true }), 'not_waiting');
    expect((await host.runs.settled(dropped.id)).status).toBe('cancelled');
    expect(await host.runs.inbox()).toEqual(kept.waits);
  });

  test('a timer keeps its deadline, and an early signal is still there', async () => {
    const first = await open();
    const stages = [
      stage.gate('gate'),
      stage.wait('nap', 2_500),
      stage.signal('paid', { after: { gate: 'approved' } }),
      appendTask('woke', { after: { nap: 'succeeded' } }),
    ];
    const { id } = await runOf(first, processOf('patient', stages), { allow: ['write'] });
    await settle(first, first.runs.signal({ id, type: 'paid', payload: 12 }));
    const host = await reopen(first);
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect(run.output).toMatchObject({ results: { paid: 12 }, outcomes: { nap: 'succeeded' } });
    expect((await host.runs.steps({ id })).filter(({ kind }) => kind === 'sleep')).toHaveLength(1);
    expect(logOf(run)).toEqual(['woke']);
  });
}
