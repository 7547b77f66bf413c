import { describe, expect, test } from 'vitest';
import { programSource } from '#test/files';
import { colossusFile, from, step } from '#test/workflows';
import { scriptedContext } from '../scripted/context';
import { colossusFormat as format } from '.';

const { emit, tool, approval, parallel, foreach, condition } = step;
const FAILS = { error: 'It broke.' };

async function load(source) {
  const { definition, diagnostics } = await format.validate(source);
  expect(diagnostics.filter((d) => d.severity === 'error')).toEqual([]);
  return { definition, snapshot: { source, format: format.id, dependencies: new Map() } };
}

async function run(steps, { input = {}, replies = {}, adapt = (context) => context, ...more } = {}) {
  const program = await load(programSource('a.yaml', { 'a.yaml': colossusFile(steps, more) }));
  const context = scriptedContext(replies);
  const ending = await Promise.race([format.drive(adapt(context), program, input), context.stuck]).then(
    (output) => ({ output }),
    (error) => ({ error }),
  );
  const { calls } = context;
  return { ...ending, calls, keys: calls.map(({ key }) => key), described: format.describe(program.definition) };
}

test('every call has its execution id as key and lights a node of the graph', async () => {
  const fan = parallel('fan', 2, [emit('a', from('/item'))], [condition('c', '/index == 0', [tool('b')])]);
  const { output, calls, keys, described } = await run([foreach('loop', '/inputs', fan), emit('end')], { input: [7] });
  expect(keys).toEqual([
    'loop',
    'loop[0]/fan',
    'loop[0]/fan.branch[0]/a',
    'loop[0]/fan.branch[1]/c',
    'loop[0]/fan.branch[1]/b',
    'end',
  ]);
  expect(output.loop[0].steps.fan[0]).toEqual({
    inputs: [7],
    item: 7,
    index: 0,
    steps: { a: 7 },
    executions: { 'loop[0]/fan.branch[0]/a': 7 },
  });
  expect(calls.map(({ node }) => node)).toEqual(described.graph.nodes.map(({ id }) => id));
  expect(described.graph.edges.map((edge) => `${edge.from}>${edge.to}`).sort()).toEqual(
    ['loop>fan', 'fan>a', 'fan>c', 'c>b', 'a>end', 'b>end', 'c>end'].sort(),
  );
});

describe('$from', () => {
  test('copies a value as it is at that moment, and never expands it again', async () => {
    const input = { x: from('/inputs/y'), y: 1 };
    const steps = [
      emit('__proto__', from('/inputs/x')),
      emit('all', from('/steps')),
      emit('c', { ...from('/a'), k: 1 }),
    ];
    expect(JSON.stringify((await run(steps, { input })).output)).toBe(
      '{"__proto__":{"$from":"/inputs/y"},"all":{"__proto__":{"$from":"/inputs/y"}},"c":{"$from":"/a","k":1}}',
    );
  });

  test('fails when nothing is there', async () => {
    const { error } = await run([condition('c', '1 == 1', [emit('a', from('/inputs/gone'))])]);
    expect(error.message).toBe('Step "a" failed. There is no value at /inputs/gone.');
  });
});

describe('retry and compensation', () => {
  const keyed = (id) => tool(id, 'echo', { text: id }, { idempotency: 'label' });
  const compensation = [keyed('undo1'), keyed('undo2')];

  test('a failure is retried once, under the same key, only with idempotency', async () => {
    const { calls, error } = await run([keyed('a'), tool('b')], { replies: { a: [FAILS, 'ok'], b: [FAILS, 'ok'] } });
    expect(calls.map(({ request }) => request.idempotencyKey)).toEqual(['label:test:a', 'label:test:a', undefined]);
    expect(error.message).toBe('Step "b" failed. It broke.');
  });

  test.each([
    [
      'a rejected approval',
      [approval('a')],
      { replies: { a: [{ approved: false, note: 'No' }] } },
      'approval_rejected',
    ],
    ['a wrong output', [emit('a')], { outputs: { required: ['b'] } }, 'invalid_output'],
    ['a missing list', [foreach('a', '/inputs/x', emit('b'))], {}, 'not_a_list'],
    ['an unknown tool', [tool('a', 'no.such')], { capabilities: ['no.such', 'echo'] }, 'unknown_tool'],
  ])('%s fails the run and compensates in written order', async (_, steps, more, code) => {
    const { error, calls } = await run(steps, { ...more, compensation });
    expect(error.code).toBe(code);
    expect(calls.slice(-2)).toMatchObject([{ key: 'undo1', request: { idempotencyKey: 'label' } }, { key: 'undo2' }]);
  });

  test('compensation stops at its first failure, and both causes are told', async () => {
    const { error, keys } = await run([tool('a')], { compensation, replies: { a: [FAILS], undo1: [FAILS, FAILS] } });
    expect(keys).toEqual(['a', 'undo1', 'undo1#retry']);
    expect(error.message).toBe('Step "a" failed. It broke. Compensation stopped. Step "undo1" failed. It broke.');
  });

  test('a cancel is neither retried nor compensated', async () => {
    const { error, keys } = await run([keyed('a')], {
      compensation,
      replies: { a: [{ ...FAILS, code: 'cancelled' }] },
    });
    expect([error.code, keys]).toEqual(['cancelled', ['a']]);
  });

  test('a spent budget leaves nothing for compensation', async () => {
    const { error, keys } = await run([foreach('l', '/inputs', emit('a'))], {
      input: [1, 2, 3, 4],
      stepBudget: 4,
      compensation,
    });
    expect([error.code, keys]).toEqual(['budget_exhausted', ['l', 'l[0]/a', 'l[1]/a', 'l[2]/a']]);
  });
});

describe('parallel', () => {
  async function mostInFlight(steps, maxConcurrency) {
    const counts = [0];
    const effect = async () => {
      counts.push(counts.at(-1) + 1);
      await new Promise(setImmediate);
      counts.push(counts.at(-1) - 1);
      return '';
    };
    await run(steps, { maxConcurrency, adapt: (context) => ({ ...context, effect }) });
    return Math.max(...counts);
  }
  const fan = (id, width) => parallel(id, width, ...[1, 2, 3].map((n) => [tool(`${id}${n}`)]));

  test('max_concurrency caps branches, and maxConcurrency the effects of the whole run', async () => {
    expect(await mostInFlight([fan('a', 2)], 4)).toBe(2);
    expect(await mostInFlight([parallel('p', 2, [fan('a', 3)], [fan('b', 3)])], 4)).toBe(4);
  });

  test('a waiting branch lets the next one work', async () => {
    const { keys } = await run([parallel('p', 1, [approval('a')], [emit('b')])]);
    expect(keys).toEqual(['p', 'p.branch[0]/a', 'p.branch[1]/b']);
  });

  test('the first failure withdraws open calls and starts nothing more', async () => {
    const steps = [parallel('p', 1, [approval('a'), emit('never')], [tool('b')], [emit('c')])];
    const { error, keys } = await run(steps, { replies: { b: [FAILS] } });
    expect(error.message).toBe('Step "p.branch[1]/b" failed. It broke.');
    expect(keys).toEqual(['p', 'p.branch[0]/a', 'p.branch[1]/b']);
  });
});

test('an agent is offered exactly the tools among the capabilities, and gets its data apart from the prompt', async () => {
  const toolCalls = [{ name: 'filesystem_read', arguments: { path: 'a' } }, { name: 'bash' }];
  const options = { model_profile: 'openai/gpt-x', reasoning_effort: 'ultra' };
  const { output, calls, described } = await run(
    [emit('e', 5), { id: 'a', type: 'agent', prompt: 'Say {{ x }}', with: { n: from('/steps/e') }, options }],
    {
      input: { x: 1 },
      capabilities: ['filesystem.read', 'provider.echo', 'workflow.execute', 'model_request'],
      replies: { a: [{ toolCalls }, 'file text', 'Done'] },
    },
  );
  const [first, read, last] = calls.slice(1).map(({ request }) => request);
  expect(first.args).toMatchObject({
    tools: [{ name: 'filesystem_read' }],
    provider: 'openai',
    model: 'gpt-x',
    effort: 'max',
  });
  expect(first.args.messages[0].content).toMatch(/^Say {{ x }}\n.*{"inputs":{"x":1},"with":{"n":5}}$/s);
  expect(read).toMatchObject({ tool: 'read_text', args: { file_path: 'a' } });
  expect(last.args.messages.at(-1).results).toMatchObject([{ text: 'file text' }, { failed: true }]);
  expect(output.a).toEqual({ media_type: 'application/json', text: '{"output":"Done"}' });
  expect(described).toMatchObject({ abilities: ['read', 'model'], models: [{ provider: 'openai', name: 'gpt-x' }] });
});

test.each([
  ['references', (n) => emit(`s${n}`, [from(`/steps/s${n - 1}`), from(`/steps/s${n - 1}`)]), '16 MiB'],
  ['wrapping', (n) => emit(`s${n}`, [from(`/steps/s${n - 1}`)]), '128 levels'],
])('output that grows through %s stops at the limit', async (_, next, limit) => {
  const steps = [emit('s0'), ...Array.from({ length: 200 }, (_, n) => next(n + 1))];
  const { error } = await run(steps, { stepBudget: 500 });
  expect(error).toMatchObject({ code: 'too_large', message: expect.stringContaining(limit) });
});

describe('results that repeat what came before', () => {
  const rows = (count, length) => Array.from({ length: count }, (_, n) => String(n).padEnd(length, '.'));
  const loop = foreach('loop', '/inputs/rows', emit('seen', from('/index')));

  test('keep their full shape while that fits', async () => {
    const input = { rows: rows(500, 40) };
    const { output, keys } = await run([emit('first'), loop], { input, stepBudget: 1000 });
    expect(output.loop[499]).toEqual({
      inputs: input,
      steps: { first: 'first', seen: 499 },
      item: input.rows[499],
      index: 499,
    });
    expect(keys).not.toContain('#brief');
  });

  test('leave the repeats out when it does not, say so, and can still be pointed into', async () => {
    const input = { rows: rows(1000, 40) };
    const steps = [
      emit('first'),
      loop,
      emit('last', from('/steps/loop/999/steps/seen')),
      emit('all', from('/steps/loop')),
    ];
    const { output, keys } = await run(steps, { input, stepBudget: 2000 });
    expect(output.loop).toEqual(input.rows.map((item, index) => ({ steps: { seen: index }, item, index })));
    expect(output).toMatchObject({ last: 999, all: output.loop });
    expect(keys.at(-1)).toBe('#brief');
  });

  test('leave room for later steps when they only just fit', async () => {
    const { output } = await run([loop, emit('late', from('/inputs/rows'))], { input: { rows: rows(4, 800_000) } });
    expect(output.loop[3]).toEqual({ steps: { seen: 3 }, index: 3 });
    expect(output.late).toHaveLength(4);
  });

  test('let an input at the limit through every kind of container', async () => {
    const fan = parallel('fan', 2, [emit('a')], [condition('if', '1 == 1', [loop])]);
    const { output } = await run([fan], { input: { rows: rows(1000, 16_770) }, stepBudget: 2000 });
    expect(output.fan[0]).toEqual({ steps: { a: 'a' } });
    expect(output.fan[1].steps.if.loop[999]).toEqual({ steps: { seen: 999 }, index: 999 });
  });

  test('do not double with each condition', async () => {
    const steps = Array.from({ length: 200 }, (_, n) => condition(`s${n}`, '1 == 1'));
    const { output } = await run(steps, { stepBudget: 500 });
    expect(output.s199).toEqual({});
  });

  test('stop a loop as soon as its own results are too large', async () => {
    const copying = foreach('loop', '/inputs/rows', emit('copy', from('/inputs/text')));
    const { error, keys } = await run([copying], { input: { rows: rows(50, 1), text: 'x'.repeat(2 ** 21) } });
    expect(error).toMatchObject({ code: 'too_large' });
    expect(keys.at(-1)).toBe('loop[7]/copy');
  });
});

test('the template passes its own tests, and a name that the format refuses is refused', async () => {
  const program = await load(format.template('1.0'));
  expect(format.describe(program.definition)).toMatchObject({ name: '1.0', hasTests: true });
  expect(await format.test(program, { onOutput() {} })).toMatchObject({ passed: true });
  expect(() => format.template('Night_Shift')).toThrow('lowercase');
});
