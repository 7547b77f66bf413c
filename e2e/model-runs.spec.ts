import { FOREVER, type MockProvider, startMockProvider } from '#test/mock-provider';
import { expect, expectAccessible, test } from './fixtures';
import {
  button,
  graphNode,
  openLatestRun,
  pageHeader,
  pythonProgram,
  region,
  startInChat,
  timeline,
} from './run-screens';
import { bindCheckout, goTo, programRow } from './screens';

let model: MockProvider;
test.beforeEach(async () => {
  model = await startMockProvider();
});
test.afterEach(() => model.close());

const POET = `from openprogram.agentic_programming import llm

def work(task):
    return llm(task)
`;

test('a graph lights up as its agents answer, with tokens and cost for each call and the run', async ({ app }) => {
  let release = () => {};
  const hold = new Promise<void>((resolve) => {
    release = resolve;
  });
  model.reply(
    {
      text: '<think>It is broken.</think>{"category": "bug", "urgency": 2, "summary": "Export fails"}',
      usage: { input: 1000, output: 200 },
    },
    { text: 'Thank you for **telling** us.', hold },
    '{"approved": true, "feedback": "", "drafts": 1}',
  );
  const page = await app.open(model.env('openai'));
  await goTo(page, 'Programs');
  await programRow(page, 'support_triage').click();
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(page.getByRole('figure', { name: 'Graph' })).toContainText(/Classify.*Escalate.*Draft.*Review/);
  await expectAccessible(page);

  await goTo(page, 'New chat');
  const card = await startInChat(page, 'support_triage', { task: 'The export fails.' });
  await expect(region(card, 'Reply so far')).toHaveText('Thank you for telling us.');
  await expect(card.getByRole('listitem').filter({ hasText: 'Classify' })).toContainText('1,200 tokens · $0.0045');
  await expectAccessible(page);

  await button(card, 'Open the run').click();
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(graphNode(page, 'Classify')).toHaveAccessibleName(/Completed/);
  await expect(graphNode(page, 'Draft')).toHaveAccessibleName(/Running/);
  await expectAccessible(page);
  release();
  await expect(graphNode(page, 'Review')).toHaveAccessibleName(/Completed/);
  await expect(graphNode(page, 'Escalate')).toHaveCount(0);

  await graphNode(page, 'Classify').click();
  await expect(region(page, 'Details')).toContainText(/1,000 in · 200 out.*\$0\.0045.*gpt-4o.*Prompt digest/);
  await region(page, 'Output').getByText('Reasoning').click();
  await expect(region(page, 'Reasoning')).toHaveText('It is broken.');
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Overview' }).click();
  await expect(region(page, 'Details')).toContainText('1,020 in · 210 out');
  await expectAccessible(page);
});

test('an interrupted model call is resumed, and an unknown price is not shown as zero', async ({ app }) => {
  await bindCheckout(app, pythonProgram('poet', POET));
  model.reply({ text: 'Roses are', hold: FOREVER }, 'Roses are red.');
  const env = { ...model.env('openai'), REPERTOIRE_MODEL: 'openai/unpriced' };
  let page = await app.open(env);
  await expect(await startInChat(page, 'poet', { task: 'A poem' })).toContainText('Roses are');
  await app.kill();

  page = await app.open(env);
  await openLatestRun(page, 'poet');
  await expect(pageHeader(page)).toContainText('Interrupted');
  await expectAccessible(page);
  await button(page, 'Resume').click();
  await expect(region(page, 'Result')).toContainText('Roses are red.');
  await expect(region(page, 'Details')).toContainText(/Cost\s*Unknown/);
  await expect(timeline(page).getByRole('option').last()).toContainText('Attempt 2');
  await expect(page.getByRole('main')).not.toContainText('$0');
});

test('the plan is read-only, and a goal that was not met says so whatever the program returns', async ({ app }) => {
  const source = `from openprogram.programs.workflow.goal import goal
from openprogram.programs.workflow.planning import plan_parameters

def work(task):
    plan = plan_parameters(task, {"max_rounds": {"min": 1, "max": 3, "integer": True}}, {"max_rounds": 2})
    goal(task, effort="low", judge_effort="low", tools=[], **plan)
    return "All done."
`;
  await bindCheckout(app, pythonProgram('striver', source));
  model.reply(
    '{"max_rounds": 1}',
    '{"specification": "A report", "checklist": ["It cites its sources"]}',
    'A draft.',
    '{"verdict": "unmet", "reason": "No source is cited.", "checklist": [false]}',
  );
  const page = await app.open(model.env());
  const card = await startInChat(page, 'striver', { task: 'Write a report', workdir: app.folder('reports') });
  await expect(region(card, 'Result')).toContainText('All done.');
  await expect(card).toContainText(/Goal not met.*It cites its sources/);
  await button(card, 'Open the run').click();
  await expect(region(page, 'Plan')).toContainText(/max_rounds\s*1/);
  await expect(region(page, 'Plan').locator('input, textarea, select')).toHaveCount(0);
  await expectAccessible(page);
});

test('a run waits at the cap that was set on its program, and goes on when more is allowed', async ({ app }) => {
  const dear = { usage: { input: 100_000, output: 0 } };
  model.reply(
    { ...dear, text: '{"category": "bug", "urgency": 2, "summary": "Export fails"}' },
    'Thank you.',
    '{"approved": true, "feedback": "", "drafts": 1}',
  );
  const page = await app.open(model.env('openai'));
  await goTo(page, 'Programs');
  await programRow(page, 'support_triage').click();
  await button(page, 'Set a cap').click();
  await page.getByLabel('US dollars a run').pressSequentially('0,2');
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('Write the cap in digits with a point');
  await page.getByLabel('US dollars a run').fill('0.2');
  await button(page, 'Save').click();
  await expect(page.getByText('A run waits for you at $0.20.')).toBeVisible();

  await goTo(page, 'New chat');
  const card = await startInChat(page, 'support_triage', { task: 'The export fails.' });
  await expect(region(card, 'It has reached its spending cap')).toContainText('This run has spent $0.25.');
  await expectAccessible(page);
  expect(model.requests).toHaveLength(1);
  await button(card, 'Allow $0.20 more').click();
  await expect(card).toContainText('Completed');

  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Models' }).click();
  await expect(page.getByText('$0.20 a run')).toBeVisible();
  await button(region(page, 'Spending caps'), 'Remove').click();
  await expect(page.getByText('$0.20 a run')).toBeHidden();
});
