import { expect, test } from 'vitest';
import { finish } from '#test/catalog';
import { hostWithModel } from '#test/mock-provider-fixture';
import { packageFolder, runPackage } from '#test/python';

const WORK = `from . import goal as wording

def work(task):
    return llm(wording.prefix() + task) + agent(task, tools=[])
`;

const TESTS = `from workflows.demo import demo

def test_each_is_replaced_like_an_import(monkeypatch):
    for name in ["llm", "agent", "agent_async", "goal", "route", "conditional", "validate_and_retry"]:
        monkeypatch.setattr(f"workflows.demo.steps.work.{name}", lambda prompt, **options: prompt)
    assert demo("a") == "Say aa"
`;

test('a package uses llm and agent without importing them, in a run and in its tests', async () => {
  const { host } = await hostWithModel(['one ', 'two']);
  const path = packageFolder('demo', WORK, {
    'steps/__init__.py': '',
    'steps/goal.py': 'def prefix():\n    return "Say "\n',
    'tests/test_workflow.py': TESTS,
  });
  expect(await runPackage(host, path)).toMatchObject({ status: 'completed', output: 'one two' });
  const { events } = await finish(host.authoring.test({ path }));
  expect(events.at(-1)).toMatchObject({ kind: 'done' });
});
