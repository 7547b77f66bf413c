import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLangGraphRuntime } from '#host/python/langgraph-runtime';
import { chain, conditions, sketch, validSources, validWorkflow } from '#test/oaf';
import { isFailure } from '../../../failure';
import type { Json } from '../../../json';
import { LIMITS } from '../../../limits';
import { routesOf } from '../flow';
import { follow } from '../run/conditions';
import { readReply, systemMessage } from '../run/messages';
import { write } from '../run/state';
import { toDot } from './dot';
import { printIr, toIr } from './ir';
import { toLangGraph } from './langgraph';

const RUNTIME = readLangGraphRuntime(fileURLToPath(new URL('../../../../resources', import.meta.url)));

const EVALUATE = `
import json, sys, types, warnings
warnings.simplefilter("error")
runtime, expression, jobs = json.loads(sys.stdin.buffer.read())
helpers = vars(sys.modules.setdefault("exported", types.ModuleType("exported")))
exec(runtime, helpers)
def evaluate(script, data):
    scope = {**helpers, "data": data}
    exec(compile(script.encode(), "workflow.py", "exec", dont_inherit=True), scope)
    try:
        return eval(expression, scope)
    except helpers["WorkflowError"]:
        return "fails"
print(json.dumps([evaluate(*job) for job in jobs]))
`;

/** Loads each script, all in one Python process, and gives the value of `expression` there. */
function inPython(expression: string, jobs: [script: string, data?: Json][]) {
  const input = JSON.stringify([RUNTIME, expression, jobs.map(([script, data = null]) => [script, data])]);
  return JSON.parse(execFileSync('python3', ['-I', '-c', EVALUATE], { input, encoding: 'utf8', maxBuffer: Infinity }));
}

function orFails<Result>(work: () => Result) {
  try {
    return work();
  } catch (error) {
    if (isFailure(error)) return 'fails';
    throw error;
  }
}

test('any valid workflow exports valid Python that holds its text unchanged, with a function for each agent', () => {
  const workflows = fc.sample(validSources, { seed: 6, numRuns: 200 }).map(validWorkflow);
  const held = `[WORKFLOW.name, {name: agent.system for name, agent in WORKFLOW.agents.items()},
    list(WORKFLOW.variables), sum(name.startswith("agent_") for name in list(globals()))]`;
  expect(
    inPython(
      held,
      workflows.map((workflow) => [toLangGraph(workflow, '')]),
    ),
  ).toEqual(
    workflows.map(({ name, agents, state }) => [
      name,
      Object.fromEntries(agents.map((agent) => [agent.name, systemMessage(agent)])),
      state.map((field) => field.name),
      agents.length,
    ]),
  );
  for (const ir of workflows.map(toIr)) expect(printIr(ir)).toBe(JSON.stringify(ir, null, 2));
});

test('any condition takes the same edge in Python', () => {
  const values: Json[] = [
    null,
    true,
    false,
    0,
    1,
    2.5,
    '',
    '1',
    'a',
    '\uFFFD',
    '🌍',
    [],
    [1],
    [true, 2],
    ['a'],
    {},
    { a: 1 },
  ];
  const value = fc.constantFrom(...values);
  const written = conditions(fc.constantFrom('x', 'y', 'x', 'y', '1', '"a"', 'true'));
  const samples = fc.sample(fc.tuple(written, fc.record({ x: value, y: value })), { seed: 6, numRuns: 1500 });
  const jobs = samples.map(([condition, state]) => {
    const flow = `start -> A  A -> B when ${condition}  A -> C  B -> end  C -> end`;
    return { workflow: validWorkflow(sketch({ state: 'x: int  y: int', flow })), state };
  });
  const native = jobs.map(({ workflow, state }) => {
    const route = routesOf(workflow).get('A');
    return orFails(() => route && follow('A', route, new Map(Object.entries(state)))[0]);
  });
  expect(new Set(native)).toEqual(new Set(['B', 'C', 'fails']));
  expect(
    inPython(
      'route_1_a(data)',
      jobs.map(({ workflow, state }) => [toLangGraph(workflow, ''), state]),
    ),
  ).toEqual(native);
});

test('a 64-bit id is exact in Python too', () => {
  const id = '1234567890123456789';
  const parts = {
    state: `a: int @default(${id})`,
    agents: { A: 'outputs: [a]' },
    flow: `start -> A  A -> end when a > ${id}`,
  };
  const script = toLangGraph(validWorkflow(sketch(parts)), '');
  const read = '[convert(data, "int") - WORKFLOW.variables["a"].initial, route_1_a({"a": convert(data, "int")})]';
  expect(inPython(read, [[script, '1234567890123456790']])).toEqual([[1, '__end__']]);
});

test('any reply gives the same values in Python', () => {
  const value = fc.constantFrom(...'7|-08|1.50|1e2|1e999|NaN|True|null|"x"|"1"|[1]|{"k":1}|word|1|'.split('|'));
  const line = fc.tuple(fc.constantFrom('', 'a: ', '- B = ', '"b":'), value).map((parts) => parts.join(''));
  const object = fc.tuple(value, value).map(([a, b]) => `{"a": ${a}, "b": ${b}}`);
  const body = fc.array(fc.oneof(line, object), { minLength: 1, maxLength: 2 }).map((lines) => lines.join('\n'));
  const reply = fc
    .oneof(
      body,
      body.map((text) => `\`\`\`json\n${text}\n\`\`\``),
    )
    .filter((text) => !/": 1(e|\.5)/.test(text));
  const type = fc.constantFrom('string', 'int @max(7)', 'float', 'bool', 'list[int]', 'map[string, int]');
  const samples = fc.sample(fc.tuple(type, type, fc.constantFrom('a', 'a, b'), reply), { seed: 6, numRuns: 1500 });
  const jobs = samples.map(([a, b, outputs, text]) => {
    const parts = { state: `a: ${a}  b: ${b}`, agents: { A: `outputs: [${outputs}]` }, flow: 'start -> A  A -> end' };
    return { workflow: validWorkflow(sketch(parts)), text };
  });
  const native = jobs.map(({ workflow: { agents, state: fields }, text }) =>
    orFails(() => {
      const state = new Map<string, Json>();
      const given = new Map(agents.flatMap((agent) => readReply(agent, text)));
      for (const field of fields) if (given.has(field.name)) write(state, field, given.get(field.name) ?? null, 'A');
      return Object.fromEntries(state);
    }),
  );
  const read = `{name: checked(WORKFLOW.variables[name], convert(given, WORKFLOW.variables[name].kind), "")
    for name, given in read_reply(WORKFLOW.agents["A"].outputs, data.strip()).items()}`;
  expect(
    inPython(
      read,
      jobs.map(({ workflow, text }) => [toLangGraph(workflow, ''), text]),
    ),
  ).toEqual(native);
});

test('DOT quotes names, escapes labels and keeps an agent apart from the end', () => {
  const flow =
    'start -> fact-check  fact-check -> end when a == "say \\"hi\\"\\n\\\\"  fact-check -> __end__  __end__ -> end';
  expect(toDot(validWorkflow(sketch({ state: 'a: string', flow }).replace('Sketch', 'Two\nlines')))).toBe(
    String.raw`digraph workflow {
  // Two lines
  rankdir=TB;
  node [shape=box, style=rounded];
  __start__ [label="START", shape=circle];
  __end__ [label="END", shape=doublecircle];
  "fact-check" [label="fact-check"];
  "agent __end__" [label="__end__"];
  __start__ -> "fact-check";
  "fact-check" -> "agent __end__";
  "fact-check" -> __end__ [label="a == 'say \"hi\"\n\\'"];
  "agent __end__" -> __end__;
}`,
  );
});

test('exports a chain of 20,000 agents', () => {
  const workflow = validWorkflow(chain(20_000));
  expect(JSON.parse(printIr(toIr(workflow))).graph.edges).toHaveLength(19_999);
  expect(toDot(workflow).match(/->/g)).toHaveLength(20_001);
  expect(inPython('len(WORKFLOW.agents)', [[toLangGraph(workflow, '')]])).toEqual([20_000]);
});

test('exports a condition of 20,000 terms, and the deepest nesting', () => {
  const terms = Array.from({ length: 20_000 }, (_, index) => `n == ${index}`);
  const condition = `${terms.join(' or ')} and ${'not '.repeat(LIMITS.nesting)}true${' == true'.repeat(20_000)}`;
  const state = `n: int  deep: ${'list['.repeat(LIMITS.nesting)}int${']'.repeat(LIMITS.nesting)}`;
  const workflow = validWorkflow(sketch({ state, flow: `start -> A  A -> end when ${condition}` }));
  const route = routesOf(workflow).get('A');

  expect(route && follow('A', route, new Map([['n', 19_999]]))).toEqual(['end']);
  expect(inPython('route_1_a(data)', [[toLangGraph(workflow, ''), { n: 19_999 }]])).toEqual(['__end__']);
  expect(JSON.parse(printIr(toIr(workflow))).graph.terminals[0].condition.left.right.right.value).toBe(19_998);
});
