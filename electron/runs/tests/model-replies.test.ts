// What a program of each format is given of a reply.
import { describe, expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { MOCK_KEY } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { colossus, oaf, python } from '#test/programs';
import { packageFolder, runPackage } from '#test/python';
import { runOf } from '#test/runs';

const CUT = { text: 'The total is 12', finish: 'length' as const };
const ASKING = colossus('asking', [{ id: 'ask', type: 'agent', prompt: 'Refund?' }]);
const input = { task: 'Refund?' };

describe.each([
  ['Python', python('asking', 'return llm(task)')],
  ['OAF', oaf('asking')],
  ['Colossus', ASKING],
])('%s', (_format, files) => {
  test('gets the answer without the reasoning, and never a part of it', async () => {
    const { host } = await hostWithModel(['<think>No refund is due.</think>reject', CUT, CUT]);
    expect(JSON.stringify((await runOf(host, files, { input })).output)).toMatch(/^(?!.*due).*reject/);
    expect(await runOf(host, files, { input })).toMatchObject({ status: 'failed', error: { code: 'truncated' } });
  });
});

test('route does not pick an option that only the reasoning names, and a goal takes no half answer', async () => {
  const work = `from openprogram.agentic_programming import route
from openprogram.programs.workflow.goal import goal
def work(task):
    return goal(route(task, ["refund", "reject"]), effort="low", judge_effort="low", tools=[])`;
  const brief = '{"specification": "Do it.", "checklist": ["Done"]}';
  const { host, mock } = await hostWithModel(['<think>No refund is due.</think>reject', brief, CUT, CUT]);
  expect((await runPackage(host, packageFolder('demo', work))).error).toMatchObject({ code: 'truncated' });
  expect(mock.requests[1].raw).toMatch(/^(?!.*refund).*reject/);
});

test('no verdict is read from reasoning whose tag is in the prompt, and plain text keeps it', async () => {
  const work = `from openprogram.agentic_programming import conditional, llm, route
def work(task):
    note = "An earlier step wrote <thinking> and </think>."
    options = ["refund", "reject"]
    held = conditional("Is it due?", note, lambda: "yes", lambda: "no")
    return [held, route(task, options, note), route(task, options, note), llm(note)]`;
  const tagged = '<thinking>No refund is due.</thinking>reject';
  const { host } = await hostWithModel(['Yes? Hardly.</think>no', tagged, 'No refund is due.</think>reject', tagged]);
  expect((await runPackage(host, packageFolder('demo', work))).output).toEqual(['no', 'reject', 'reject', tagged]);
});

test('a program that catches a reply of the wrong shape also catches JSON that stays cut off', async () => {
  const work = `from openprogram.agentic_programming import llm, StructuredOutputError
def work(task):
    try: return llm(task, response_format={"type": "object"})
    except StructuredOutputError as error: return error.code`;
  const { host } = await hostWithModel(() => CUT);
  expect((await runPackage(host, packageFolder('demo', work))).output).toBe('truncated');
});

test('reasoning has its secrets hidden, live and stored, and the command line shows it when asked', async () => {
  const reply = { reasoning: `The key is ${MOCK_KEY}\nSo \u001b[31mno.`, text: 'reject' };
  const { host } = await hostWithModel([reply], { provider: 'openai' });
  const live: string[] = [];
  host.events.subscribe((event) => event.kind === 'text' && live.push(event.reasoning));
  const { id } = await runOf(host, ASKING);
  const show = async (...flags) => (await runCli(['runs', 'show', id, ...flags], { home: host.home })).stdout;
  const [plain, shown] = await Promise.all([show(), show('--reasoning')]);

  expect(plain).not.toContain('The key is');
  expect(shown).toMatch(/Reasoning in \d+\. .*\n│ The key is \[redacted.*\n│ So \\x1b\[31mno\.\n/);
  expect(live.join()).toContain('The key is [redacted');
  expect(live.join()).not.toContain(MOCK_KEY);
});
