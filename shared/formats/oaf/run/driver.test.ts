import { describe, expect, test } from 'vitest';
import { chain, type Sketch, sketch, validWorkflow } from '#test/oaf';
import type { Json, JsonObject } from '../../../json';
import type { RunContext } from '../../../run-context';
import { scriptedContext } from '../../scripted/context';
import { type Environment, modelDefaults } from '../models';
import { drive } from './driver';

const LINE = 'start -> A  A -> end';

function start(parts: Sketch, replies: Record<string, Json[]>, input: Json = {}, env: Environment = {}) {
  const context = scriptedContext(replies);
  const result = Promise.race([drive(context, validWorkflow(sketch(parts)), input, modelDefaults(env)), context.stuck]);
  const requests = () =>
    context.calls.flatMap(({ node, request }) => {
      const { tool, args } = (request ?? {}) as { tool?: string; args: JsonObject };
      return tool === 'model_request' ? [{ node, ...args }] : [];
    });
  return {
    result,
    context,
    requests,
    order: () =>
      requests()
        .map(({ node }) => node)
        .join(' '),
  };
}

/** A run whose model requests wait until the test answers them. */
function held(parts: Sketch) {
  const open = new Map<string | undefined, (reply: Json) => void>();
  const scripted = scriptedContext({});
  const context: RunContext = {
    ...scripted,
    effect: (place, request) =>
      request.tool === 'model_request'
        ? new Promise((resolve) => open.set(place.node, resolve))
        : scripted.effect(place, request),
  };
  return {
    result: drive(context, validWorkflow(sketch(parts)), {}, modelDefaults({})),
    waitingFor: (...nodes: string[]) => expect.poll(() => [...open.keys()], { interval: 1 }).toEqual(nodes),
    answer(node: string, text: string) {
      open.get(node)?.({ text });
      open.delete(node);
    },
  };
}

describe('input', () => {
  const state =
    'a: string @required  b: int @required @max(5)  c: float @default(1.5)  d: list[int]  e: map[string, int]';

  test('starts from the input, then the default, then the zero', async () => {
    const { result } = start({ state, flow: LINE }, { A: [''] }, { a: 'x', b: 0, e: null });
    expect(await result).toEqual({ a: 'x', b: 0, c: 1.5, d: [], e: null });
  });

  test.each([
    [{ a: '', b: null }, 'required variables: a, b'],
    [{ a: 'x', b: 1.5 }, 'b: '],
    [{ a: 'x', b: 6 }, 'b: '],
    [{ a: 'x', b: 1, D: [] }, 'Did you mean "d"?'],
    [[], 'one JSON object'],
  ])('refuses %j before any call', async (input, message) => {
    const { result, context } = start({ state, flow: LINE }, {}, input);
    await expect(result).rejects.toThrow(message);
    expect(context.calls).toEqual([]);
  });
});

describe('a turn', () => {
  test('sends its inputs as lines, or the whole state when it has none', async () => {
    const parts = {
      state: 'a: string  b: list[string]  c: int  d: bool',
      agents: { A: 'inputs: [b, c, a] outputs: [c, d] temperature: 0' },
      flow: 'start -> A  A -> B  B -> end',
    };
    const { result, requests } = start(parts, { A: [{ d: true }], B: [''] }, { a: 'hi', b: ['x'], c: null });
    await result;
    expect(requests()).toMatchObject([
      { system: expect.stringMatching(/^A\n\n.*"c", "d"/), temperature: 0, messages: [{ content: 'b: ["x"]\na: hi' }] },
      { system: 'B', temperature: 0.7, messages: [{ content: '{"a":"hi","b":["x"],"d":true}' }] },
    ]);
  });

  const state = 's: string @default(old)  n: int @min(0)  b: bool  l: list[int]';
  const reply = (outputs: string, text: string) =>
    start({ state, agents: { A: `outputs: [${outputs}]` }, flow: LINE }, { A: [text] }).result;

  test.each([
    ['s', '```js\nx()\n```', { s: '```js\nx()\n```' }],
    ['s', '```json\n{"s": "x"}\n```', { s: 'x' }],
    ['s', '{"other": 1}', { s: '{"other": 1}' }],
    ['n', ' 7\n', { n: 7 }],
    ['b', 'TRUE', { b: true }],
    ['l', '```json\n[1, 2]\n```', { l: [1, 2] }],
    ['s, n', 'Here: {"n": "3", "x": 1}. Done.', { s: 'old', n: 3 }],
    ['s, n', '{"s": [1], "n": null}', { s: '[1]', n: null }],
    ['s, n, b', '- S: 1.10\n* "n" = 08\nn: 9\nb: False', { s: '1.10', n: 8, b: false }],
    ['s, n', 'Just words.', { s: 'Just words.', n: 0 }],
  ])('reads [%s] from %j', async (outputs, text, expected) => {
    expect(await reply(outputs, text)).toMatchObject(expected);
  });

  test.each([
    ['n', 'seven', 'A gave "seven" for "n", which cannot be read as int'],
    ['n', '2.5', 'cannot be read as int'],
    ['n', '', 'cannot be read as int'],
    ['n', '-1', 'below its @min of 0'],
    ['l', '['.repeat(5000) + ']'.repeat(5000), 'cannot be read as list<int>'],
  ])('fails on a reply that does not fit [%s] (%#)', async (outputs, text, message) => {
    await expect(reply(outputs, text)).rejects.toThrow(message);
  });

  test('passes writes through the reducers', async () => {
    const parts = {
      state: `r: string @reducer(replace)  s: string @reducer(append)  n: int @reducer(sum)
              l: list[int] @reducer(add)  m: map[string, int] @reducer(merge)`,
      agents: { A: 'outputs: [r, s, n, l, m]' },
      flow: LINE,
    };
    const input = { r: 'old', s: 'old', n: 1, l: [1], m: { a: 1, b: 1 } };
    const { result } = start(parts, { A: [{ r: 'new', s: 'new', n: 2, l: [2], m: { b: 2 } }] }, input);
    expect(await result).toEqual({ r: 'new', s: 'oldnew', n: 3, l: [1, 2], m: { a: 1, b: 2 } });
  });

  test('binds the tools that exist, and notes the others', async () => {
    const parts = { state: 's: string', agents: { A: 'tools: ["read", "all"] outputs: [s]' }, flow: LINE };
    const call = { toolCalls: [{ name: 'read', arguments: { file_path: 'a.txt' } }] };
    const { result, requests, context } = start(parts, { A: [call, 'the content', 'the answer'] });
    expect(await result).toEqual({ s: 'the answer' });
    expect(requests()[1]).toMatchObject({
      tools: [{ name: 'read' }],
      messages: [{}, {}, { results: [{ text: 'the content' }] }],
    });
    expect(context.calls).toContainEqual({ kind: 'note', key: 'unbound', request: ['all'] });
  });
});

describe('models', () => {
  test.each([
    ['', {}, [undefined, undefined]],
    ['', { OAF_DEFAULT_MODEL: 'gpt-4o' }, ['openai', 'gpt-4o']],
    ['', { OAF_DEFAULT_MODEL: 'local/small', OPENAI_API_KEY: 'k' }, [undefined, 'local/small']],
    ['model: "x" provider: "gemini"', { OAF_DEFAULT_MODEL: 'gpt-4o' }, ['google', 'x']],
    ['model: "x" provider: "gemini"', { OAF_OVERRIDE_MODEL: 'claude-a' }, ['anthropic', 'claude-a']],
    ['model: "x"', { GOOGLE_API_KEY: 'YOUR_KEY', OPENAI_API_KEY: 'k', ANTHROPIC_API_KEY: 'k' }, ['openai', 'x']],
  ])('chooses for {%s} under %j', async (A, env, expected) => {
    const { result, requests } = start({ agents: { A }, flow: LINE }, { A: [''] }, {}, env);
    await result;
    const [request]: Record<string, unknown>[] = requests();
    expect([request?.provider, request?.model]).toEqual(expected);
  });

  test('keeps the first choice when it is resumed under another environment', async () => {
    const context = scriptedContext({ A: [''] });
    const journal = modelDefaults({ OAF_OVERRIDE_MODEL: 'gpt-first' });
    const resumed = { ...context, note: async () => journal } as RunContext;
    await drive(resumed, validWorkflow(sketch({ flow: LINE })), {}, modelDefaults({ OAF_OVERRIDE_MODEL: 'gpt-later' }));
    expect(context.calls).toMatchObject([{ request: { args: { model: 'gpt-first' } } }]);
  });
});

describe('routing', () => {
  test.each([
    ['A -> end when true  A -> B when false  A -> C when true', 'A C'],
    ['A -> B when true  A -> C when true', 'A B'],
    ['A -> end  A -> B when false  A -> C', 'A C'],
    ['A -> B when "3" == 3  A -> C when true == 1', 'A C'],
    ['A -> B when false and 1 < "a"  A -> C', 'A C'],
  ])('takes one edge of %s', async (edges, expected) => {
    const { result, order } = start(
      { flow: `start -> A  ${edges}  B -> end  C -> end` },
      { A: [''], B: [''], C: [''] },
    );
    await result;
    expect(order()).toBe(expected);
  });

  test.each([
    ['false', 'No condition holds after A'],
    ['1 < "2"', 'cannot order 1 against "2"'],
  ])('fails when the only edge has %s', async (condition, message) => {
    await expect(start({ flow: `${LINE} when ${condition}` }, { A: [''] }).result).rejects.toThrow(message);
  });

  test('lets each agent run max_iterations times, and no more', async () => {
    const loop = (turns: number) => ({
      state: 'n: int @reducer(add)',
      agents: { B: 'outputs: [n]' },
      flow: `start -> A  A -> B  B -> A when n < ${turns}  B -> end`,
      config: 'max_iterations: 2',
    });
    const replies = { A: ['', '', ''], B: ['1', '1', '1'] };
    expect(await start(loop(2), replies).result).toEqual({ n: 2 });
    await expect(start(loop(3), replies).result).rejects.toMatchObject({ code: 'max_iterations' });
  });

  test('ends at timeout_seconds, and only then', async () => {
    const parts = { flow: LINE, config: 'timeout_seconds: 0.5' };
    expect(await start(parts, { A: [''] }).result).toEqual({});
    await expect(start(parts, {}).result).rejects.toMatchObject({ code: 'timeout' });
  });
});

describe('fan-out', () => {
  const flow = 'start -> S  S -> A  S -> B  A -> J  B -> J  J -> end';
  const state = 'topic: string  log: string @reducer(append)';
  const branch = 'inputs: [topic] outputs: [log]';

  test('runs independent branches together, and merges in their order whichever ends first', async () => {
    const run = held({ state, agents: { A: branch, B: branch }, flow });
    await run.waitingFor('S');
    run.answer('S', '');
    await run.waitingFor('A', 'B');
    run.answer('B', 'b');
    await run.waitingFor('A');
    run.answer('A', 'a');
    await run.waitingFor('J');
    run.answer('J', '');
    expect(await run.result).toMatchObject({ log: 'ab' });
  });

  test.each([
    ['reads its output', { A: branch, B: 'inputs: [log]' }],
    ['sees the whole state', { A: branch, B: '' }],
    ['reads files that it may change', { A: `${branch} tools: ["write"]`, B: `${branch} tools: ["read"]` }],
  ])('holds a branch back when it follows one and %s', async (_, agents) => {
    const run = held({ state, agents, flow });
    for (const node of ['S', 'A', 'B', 'J']) {
      await run.waitingFor(node);
      run.answer(node, '');
    }
    await run.result;
  });

  test.each([
    ['is longer', 'S -> J  S -> H  H -> W  W -> J', 'S H W J'],
    ['loops', 'S -> B  B -> J  S -> H  H -> J when n == 2  H -> W  W -> H', 'S B H W H W H J'],
    [
      'loops inside a loop',
      'S -> B  B -> J  S -> H  H -> J when n == 2  H -> W  W -> H  J -> S when false',
      'S B H W H W H J',
    ],
  ])('runs a join once when a branch %s', async (_, edges, expected) => {
    const replies = Object.fromEntries([...'SBHWJ'].map((node) => [node, ['1', '1', '1']]));
    const parts = {
      state: 'n: int @reducer(add)',
      agents: { W: 'outputs: [n]' },
      flow: `start -> S  ${edges}  J -> end`,
    };
    const { result, order } = start(parts, replies);
    await result;
    expect(order()).toBe(expected);
  });
});

test('runs a chain of 20,000 agents', async () => {
  const workflow = validWorkflow(chain(20_000));
  const context = scriptedContext(Object.fromEntries(workflow.agents.map(({ name }) => [name, ['1']])));
  expect(await drive(context, workflow, {}, modelDefaults({}))).toEqual({ n: 20_000 });
});
