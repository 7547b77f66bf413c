import { expect, test } from 'vitest';
import { appending, colossus, processOf, python, task } from '../programs';
import { logOf, runOf, settle } from '../runs';
import { from, stage, step } from '../workflows';
import type { Open } from './engine';

const ID = 1234567890123456789n;

export function values(open: Open) {
  test('a 64-bit id is exact in the input, a child, an answer, the journal and the output', async () => {
    const host = await open();
    const files = {
      ...processOf('outer', [task('inner', 'program:next_id', { id: from('/input/id') })]),
      ...python('next_id', 'approve("Go on?", 2**63 - 1)', 'return [task, 2**63 + 1]'),
    };
    const { id, waits } = await runOf(host, files, { input: { id: ID } });
    expect(waits).toMatchObject([{ question: { details: 2n ** 63n - 1n } }]);
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect(run).toMatchObject({ input: { id: ID }, output: { results: { inner: [`{"id":${ID}}`, 2n ** 63n + 1n] } } });
    expect((await host.runs.step({ id, number: 1 })).input).toMatchObject({ input: { id: ID } });
  });

  test('a 64-bit id is exact in a signal', async () => {
    const host = await open();
    const { id } = await runOf(host, processOf('paid', [stage.signal('paid')]));
    const run = await settle(host, host.runs.signal({ id, type: 'paid', payload: { order: -ID } }));
    expect(run).toMatchObject({ error: undefined, output: { results: { paid: { order: -ID } } } });
  });

  test('large values read back whole from the run and from a re-run that outlives it', async () => {
    const host = await open();
    const text = 'Große Werte '.repeat(1_000);
    const steps = [
      step.emit('text', from('/inputs/text')),
      step.tool('add', 'write', appending(from('/steps/text'))),
      step.approval('go'),
    ];
    const first = await runOf(host, colossus('large', steps), { input: { text: `${text}\n` }, allow: ['write'] });
    await settle(host, host.runs.answer({ id: first.id, answer: true }));
    const { id } = await settle(host, host.runs.rerun({ id: first.id, fromStep: 3 }));
    await host.runs.remove({ ids: [first.id] });
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect(run).toMatchObject({ status: 'completed', output: { text: `${text}\n` } });
    expect((await host.runs.step({ id, number: 2 })).input).toEqual(appending(text));
    expect(logOf(run)).toEqual([text]);
  });
}
