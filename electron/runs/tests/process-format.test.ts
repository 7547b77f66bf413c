import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { append, appendTask, colossus, holding, processOf, python, task } from '#test/programs';
import { failsWith, logged, logOf, release, requestFor, runOf, settle, timeline } from '#test/runs';
import { from, stage, step } from '#test/workflows';

const ALLOW = { allow: ['write', 'command'] };
const says = (id, more) => task(id, 'tool:echo', { text: id }, more);
const fails = (id, more) => task(id, 'tool:read_text', { file_path: 'gone.txt' }, more);
const on = (after, dependencyMode) => ({ after, dependencyMode });
const outcomesOf = (run) => (run.output ?? run.error.data).outcomes;

test.each([
  [
    'a failure that a stage takes up completes the run, and skips cascade',
    [fails('a'), says('b', on({ a: 'succeeded' })), says('c', on({ b: 'succeeded' })), says('d', on({ a: 'failed' }))],
    ['completed', { a: 'failed', b: 'skipped', c: 'skipped', d: 'succeeded' }],
  ],
  [
    'a failure that none takes up fails the run, once the other branches have ended',
    [fails('a'), stage.wait('b', 100), says('c', on({ b: 'succeeded' }))],
    ['failed', { a: 'failed', b: 'succeeded', c: 'succeeded' }],
  ],
  [
    '"all" is skipped by one mismatch, and a dependent may list the skip',
    [says('a'), says('b'), says('c', on({ a: 'succeeded', b: 'failed' })), says('d', on({ c: 'skipped' }))],
    ['completed', { a: 'succeeded', b: 'succeeded', c: 'skipped', d: 'succeeded' }],
  ],
  [
    '"any" is skipped only when nothing matched',
    [
      says('a'),
      says('b'),
      says('c', on({ a: 'failed', b: 'succeeded' }, 'any')),
      says('d', on({ a: 'failed', b: 'failed' }, 'any')),
    ],
    ['completed', { a: 'succeeded', b: 'succeeded', c: 'succeeded', d: 'skipped' }],
  ],
  [
    'a signal that does not come times out',
    [stage.signal('a', { timeoutMs: 50 }), says('b', on({ a: 'timed_out' }))],
    ['completed', { a: 'timed_out', b: 'succeeded' }],
  ],
  [
    'an ordinary failure compensates nothing',
    [says('a'), fails('b', on({ a: 'succeeded' })), says('undo', { compensationForStageId: 'a' })],
    ['failed', { a: 'succeeded', b: 'failed' }],
  ],
])('%s', async (_name, stages, expected) => {
  const run = await runOf(testHost(), processOf('sample', stages));
  expect([run.status, outcomesOf(run)]).toEqual(expected);
});

test('"any" starts at the first match, once, while the other branch goes on', async () => {
  const host = testHost();
  const stages = [says('a'), stage.gate('b'), appendTask('c', on({ a: 'succeeded', b: 'approved' }, 'any'))];
  const run = await runOf(host, processOf('sample', stages), ALLOW);
  expect([(await host.runs.graph(run)).nodes, logOf(run)]).toEqual([
    { a: 'completed', b: 'waiting', c: 'completed' },
    ['c'],
  ]);
  expect((await settle(host, host.runs.answer({ id: run.id, answer: true }))).status).toBe('completed');
  expect(logOf(run)).toEqual(['c']);
});

test('a gate shows the results before it, and a rejection takes its own branch', async () => {
  const host = testHost();
  const stages = [
    says('draft'),
    stage.gate('gate', on({ draft: 'succeeded' })),
    says('yes', on({ gate: 'approved' })),
    says('no', on({ gate: 'rejected' })),
  ];
  const { id, waits } = await runOf(host, processOf('sample', stages));
  expect(waits).toMatchObject([{ question: { kind: 'approval', details: { draft: 'draft' } } }]);
  const run = await settle(host, host.runs.answer({ id, answer: false }));
  expect(outcomesOf(run)).toMatchObject({ gate: 'rejected', yes: 'skipped', no: 'succeeded' });
});

test('a task gets the input and the results of its dependencies, whatever its format', async () => {
  const stages = [
    says('a'),
    ...['yaml', 'py'].map((id) => task(id, `program:${id}`, undefined, on({ a: 'succeeded' }))),
  ];
  const programs = {
    ...processOf('sample', stages),
    ...colossus('yaml', [step.emit('got', from('/inputs/results'))]),
    ...python('py', 'return task'),
  };
  expect((await runOf(testHost(), programs)).output.results).toMatchObject({
    yaml: { got: { a: 'a' } },
    py: 'Go\n\nResults of earlier stages:\n{"a":"a"}',
  });
});

test('a known failure is retried up to the maximum, and every attempt is kept', async () => {
  const host = testHost();
  const flaky = (id, maximumAttempts) =>
    task(id, 'tool:bash', { command: `echo >> ${id}; [ $(wc -l < ${id}) = 3 ]` }, { retryPolicy: { maximumAttempts } });
  const run = await runOf(host, processOf('sample', [flaky('a', 5), flaky('b', 2)]), ALLOW);
  expect((await timeline(host, run)).sort()).toEqual([
    ...['a (attempt 2) failed', 'a (attempt 3) completed', 'a failed'],
    ...['b (attempt 2) failed', 'b failed'],
  ]);
});

test('a command that times out is uncertain and not retried, while other stages go on', async () => {
  const slow = task(
    'slow',
    'tool:bash',
    { command: 'sleep 600' },
    { timeoutMs: 50, retryPolicy: { maximumAttempts: 3 } },
  );
  const run = await runOf(
    testHost(),
    processOf('sample', [slow, stage.wait('nap', 300), appendTask('b', on({ nap: 'succeeded' }))]),
    ALLOW,
  );
  expect(run).toMatchObject({ status: 'uncertain', waits: [{ kind: 'uncertain' }], stepCount: 3 });
  expect(logOf(run)).toEqual(['b']);
});

const TRIGGERED = {
  cancellationTriggers: [{ kind: 'signal', signalType: 'stop', reasonCode: 'withdrawn_by_customer' }],
};

test('a trigger withdraws what waits, lets an effect in flight end, and then undoes it', async () => {
  const host = testHost();
  const stages = [
    task('book', 'tool:bash', holding('book')),
    stage.gate('gate'),
    appendTask('next', on({ book: 'succeeded' })),
    task(
      'undo',
      'tool:write',
      { file_path: 'log.txt', mode: 'append', content: from('/results/book') },
      { compensationForStageId: 'book' },
    ),
  ];
  const run = await host.runs.start(requestFor(processOf('sample', stages, TRIGGERED), ALLOW));
  await logged(run, 'book');
  await host.runs.signal({ id: run.id, type: 'stop' });
  await expect.poll(() => timeline(host, run)).toContain('gate cancelled');
  release(run);
  expect(await host.runs.settled(run.id)).toMatchObject({
    status: 'cancelled',
    error: { message: expect.stringContaining('withdrawn_by_customer') },
  });
  expect(logOf(run)).toEqual(['book', 'released']);
});

test('a compensation that fails stops the rest, and fails the run', async () => {
  const host = testHost();
  const stages = [
    says('a'),
    says('b', on({ a: 'succeeded' })),
    stage.gate('gate', on({ b: 'succeeded' })),
    appendTask('undo-a', { compensationForStageId: 'a' }),
    fails('undo-b', { compensationForStageId: 'b' }),
  ];
  const { id } = await runOf(host, processOf('sample', stages), ALLOW);
  const run = await settle(host, host.runs.cancel({ id }));
  expect([run.status, run.error.code, logOf(run)]).toEqual(['failed', 'compensation_failed', []]);
});

test('a program can be the compensation, and may ask before it acts', async () => {
  const host = testHost();
  const stages = [says('a'), stage.gate('gate'), task('undo', 'program:refund', {}, { compensationForStageId: 'a' })];
  const programs = {
    ...processOf('sample', stages),
    ...colossus('refund', [step.approval('sure'), append('refunded')]),
  };
  const { id } = await runOf(host, programs, ALLOW);
  expect((await settle(host, host.runs.cancel({ id }))).waits).toMatchObject([{ program: 'refund' }]);
  const run = await settle(host, host.runs.answer({ id, answer: true }));
  expect([run.status, logOf(run)]).toEqual(['cancelled', ['refunded']]);
});

test('a gate that expired while no host ran takes no late approval', async () => {
  const first = testHost();
  const stages = [
    stage.gate('gate', { expiresInMs: 2_000 }),
    appendTask('yes', on({ gate: 'approved' })),
    appendTask('late', on({ gate: 'expired' })),
  ];
  const { id, createdAt, waits } = await runOf(first, processOf('sample', stages), ALLOW);
  await first.close();
  await expect.poll(Date.now).toBeGreaterThan(waits[0]?.until ?? createdAt);

  const host = testHost({ home: first.home });
  await expect(host.runs.answer({ id, answer: true })).rejects.toThrow(/has passed|no open question/);
  expect(logOf(await host.runs.settled(id))).toEqual(['late']);
});

test('a run that outlives its limit fails, and its gate is closed', async () => {
  const host = testHost();
  const { id, error } = await runOf(
    host,
    processOf('sample', [stage.gate('gate')], { limits: { maximumRunDurationMs: 100, maximumGateDurationMs: 100 } }),
  );
  expect(error).toMatchObject({ code: 'process_duration_exceeded', data: { outcomes: { gate: 'timed_out' } } });
  await failsWith(host.runs.answer({ id, answer: true }), 'not_waiting');
});
