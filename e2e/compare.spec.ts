import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { FOREVER, type MockProvider, type MockReply, type MockRequest, startMockProvider } from '#test/mock-provider';
import { append, confirm, openProgram } from './editor';
import { type App, browserOnly, expect, expectAccessible, test } from './fixtures';
import { button, openLatestRun, pageHeader, region } from './run-screens';
import { goTo, programRow } from './screens';

let model: MockProvider;
let respond: (request: MockRequest) => MockReply;
test.beforeEach(async () => {
  model = await startMockProvider((request) => respond(request));
});
test.afterEach(() => model.close());

const replier = (tone: string) => `import { llm } from 'repertoire/program';

/** Answer a ticket. */
export default async function ({ task }: { task: string }) {
  if (task === 'Notify') await fetch('${model.url()}/notify', { method: 'POST' });
  if (task === 'Attach') return { note: new File(['Dear customer'], 'note.txt') };
  const reply = await llm(\`Answer ${tone}: \${task}\`);
  return task === 'Long' ? 'The same line. '.repeat(20_000) + reply : reply;
}
`;

/** Gives the path of the working copy. */
async function publishReplier(app: App, tone: string, ...flags: string[]) {
  const path = join(app.folder('my flows'), 'replier.program.ts');
  writeFileSync(path, replier(tone));
  expect(await app.cli(['workflows', 'register', path, '--yes', ...flags])).toMatchObject({ exit: 0 });
  return path;
}

const setup = (page: Page) => page.getByRole('form', { name: 'New comparison' });
const grid = (page: Page) => page.getByRole('grid', { name: 'Cases by variant' });
const chosenCell = (page: Page) => grid(page).getByRole('gridcell', { selected: true });
const trial = (page: Page, index: number) => region(page, 'Outputs').getByRole('article').nth(index);
const verdictOf = (page: Page, name: string) => chosenCell(page).getByRole('img', { name, exact: true });

async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

async function giveCases(page: Page, cases: object[]) {
  const text = `\uFEFF${cases.map((each) => JSON.stringify(each)).join('\r\n')}`;
  await setup(page)
    .locator('input[type=file]')
    .setInputFiles({ name: 'my cases.jsonl', mimeType: 'text/plain', buffer: Buffer.from(text) });
}

test('past runs are tried on two revisions, checked, judged by key and counted in Outcomes', async ({ app }) => {
  respond = ({ raw }) => {
    if (raw.includes('criterion'))
      return JSON.stringify({ reason: 'Read for an apology.', passed: raw.includes('Sorry') });
    return raw.includes('kindly') ? 'Sorry, we will refund <b>you</b>.' : 'No, we will refund <b>you</b>.';
  };
  const env = model.env('openai');
  await publishReplier(app, 'curtly');
  for (const task of ['Charged twice', 'Wrong size']) await app.cli(['run', 'replier', '--task', task], { env });
  await publishReplier(app, 'kindly', '--replace');
  const page = await app.open(env);

  await test.step('a run and a revision each fill the form in', async () => {
    await openLatestRun(page, 'replier');
    await choose(page, 'More actions', 'Compare');
    await expect(setup(page)).toContainText('2 trials: 1 case × 2 variants');
    await goTo(page, 'Programs');
    await programRow(page, 'replier').click();
    await page.getByRole('tab', { name: 'Revisions' }).click();
    await button(page, 'Compare…').last().click();
    await expect(setup(page)).toContainText(/4 trials: 2 cases × 2 variants.*change nothing outside/);
  });

  await test.step('checks are added, and outlast a reload', async () => {
    await choose(page, 'Add a check', 'Fits a schema');
    await page.getByLabel('Fits a schema', { exact: true }).fill('{"type": string}');
    await choose(page, 'Add a check', 'A model judges');
    await expect(page.getByLabel('A model judges', { exact: true })).toBeFocused();
    await page.keyboard.type('It apologizes.');
    await expect(page.getByRole('alert')).toContainText('This is not JSON.');
    await expect(button(page, 'Start')).toBeDisabled();
    await page.getByLabel('Fits a schema', { exact: true }).fill('{"type": "string"}');
    await page.reload();
    await expect(setup(page)).toContainText('with 8 checks');
    await expectAccessible(page);
    expect(model.requests).toHaveLength(2);
    await button(page, 'Start').click();
  });

  await test.step('the outputs stand side by side', async () => {
    await expect(pageHeader(page)).toContainText('Finished');
    await expect(grid(page).getByRole('columnheader')).toContainText(['2 cases', /2\/4 checks.*\$0\.0/, '4/4 checks']);
    await expect(trial(page, 0)).toContainText(/Judge It apologizes\.Read for an apology\..*Same as the baseline/);
    await expect(trial(page, 1).getByRole('deletion')).toHaveText('No');
    await expect(trial(page, 1).getByRole('insertion')).toHaveText('Sorry');
    await expect(trial(page, 1)).toContainText('<b>you</b>');
    await expectAccessible(page);
    await page.keyboard.press('d');
    await expect(trial(page, 1).getByRole('deletion')).toHaveCount(0);
  });

  await test.step('the last key counts, and 0 takes a verdict back', async () => {
    await page.keyboard.type('131');
    await expect(verdictOf(page, 'Positive')).toBeVisible();
    await page.keyboard.type('3l1j20');
    await page.keyboard.press('ArrowUp');
    await expect(verdictOf(page, 'Positive')).toBeVisible();
    const verdicts = async () =>
      (await app.cli(['outcomes', 'list', '--json'])).json.outcomes.map(({ verdict }) => verdict);
    await expect.poll(async () => (await verdicts()).sort()).toEqual(['negative', 'positive']);
  });

  await test.step('a trial, a reload and Outcomes all lead back to the cell', async () => {
    const address = page.url();
    await page.keyboard.press('o');
    await expect(region(page, 'Result')).toContainText('Sorry');
    await expect(pageHeader(page).getByRole('status')).toContainText('Trial');
    await expect(button(page, 'Run again')).toBeHidden();
    await page.reload();
    await button(pageHeader(page), 'Comparison').click();
    await expect(verdictOf(page, 'Positive')).toBeVisible();
    await goTo(page, 'Programs');
    await programRow(page, 'replier').click();
    await page.getByRole('tab', { name: 'Outcomes' }).click();
    await expect(region(page, 'Verdicts')).toContainText(/1 positive.*1 negative|1 negative.*1 positive/);
    await expectAccessible(page);
    await region(page, 'Latest outcomes')
      .getByRole('listitem')
      .filter({ hasText: 'Positive' })
      .getByRole('button')
      .click();
    await expect(page).toHaveURL(address);
  });

  await test.step('it is deleted from the list', async () => {
    await goTo(page, 'Comparisons');
    await expect(page.getByRole('list', { name: 'Comparisons' })).toContainText('2 of 4 passed');
    await expectAccessible(page);
    await button(page, 'Delete…').click();
    await confirm(page, 'Delete');
    await expect(page.getByText('No comparisons yet')).toBeVisible();
    await page.goBack();
    await expect(page.getByText('This is no longer here')).toBeVisible();
  });
});

test('a working copy on two models is cancelled, stops at its budget and outlives its host', async ({ app }) => {
  browserOnly();
  respond = () => ({ text: 'Wait', hold: FOREVER });
  const path = await publishReplier(app, 'curtly');
  const page = await app.open(model.env('openai'));
  await openProgram(page, path);
  await append(page, 'replier.program.ts', '// Not saved yet\n');
  await choose(page, 'More actions', 'Compare');

  await test.step('a mistake in the cases is told with its line, before anything starts', async () => {
    await giveCases(page, [{ input: { task: 'A' } }, { input: { tsak: 'B' } }]);
    await expect(page.getByRole('alert')).toContainText('my cases.jsonl:2');
    const tasks = ['Notify', 'Attach', 'Long', 'B', 'C', 'D', 'E', 'F'];
    await giveCases(
      page,
      tasks.map((task) => ({ name: task, input: { task } })),
    );
    await expect(setup(page)).toContainText('16 trials');
    await setup(page)
      .getByRole('checkbox', { name: /Latest/ })
      .uncheck();
    for (const name of ['openai/gpt-4o', 'openai/gpt-4o-mini']) {
      await button(page, 'Add a model').click();
      await page.getByRole('option', { name, exact: true }).click();
    }
    await page.getByLabel('Budget').fill('0,01');
    await expect(button(page, 'Start')).toBeDisabled();
    await page.getByLabel('Budget').fill('0.01');
    await page.keyboard.press('ControlOrMeta+Enter');
  });

  await test.step('it shows what is stopped, made and running, until it is cancelled', async () => {
    await expect(page.getByText('4 of 16 trials')).toBeVisible();
    await expect(trial(page, 0)).toContainText('The trial stopped at');
    await page.keyboard.press('j');
    await expect(region(trial(page, 1), 'Files')).toContainText('note.txt');
    await expect(grid(page).getByRole('img', { name: 'Running' })).toHaveCount(4);
    await expectAccessible(page);
    await button(page, 'Cancel').click();
    await expect(pageHeader(page)).toContainText('Cancelled');
    await button(page, 'Resume').click();
    await expect(pageHeader(page)).toContainText('Running');
  });

  await test.step('a verdict that does not reach the host is not shown as given', async () => {
    const restart = await app.loseHost();
    await page.keyboard.press('1');
    await expect(button(page, 'Dismiss')).toBeVisible();
    await expect(verdictOf(page, 'Positive')).toHaveCount(0);
    const second = await restart();
    await second.goto(page.url());
    await expect(pageHeader(page)).toContainText('Interrupted');
    await expect(chosenCell(second)).toContainText('note.txt');
    await second.keyboard.press('2');
    await expect(verdictOf(page, 'Corrected')).toBeVisible();
    await second.close();
  });

  await test.step('the budget is raised, and a difference deep in a long output is in view', async () => {
    respond = (request) => ({
      text: request.model.endsWith('mini') ? 'Badly' : 'Well',
      usage: { input: 100_000, output: 10 },
    });
    await button(page, 'Resume').click();
    await button(page, 'Raise the budget…').click();
    await page.getByRole('dialog').getByLabel('Budget').fill('');
    await confirm(page, 'Resume');
    await expect(page.getByText('16 of 16 trials')).toBeVisible();
    await button(page, 'Failing 1').click();
    await expect(grid(page).getByRole('rowheader')).toHaveText(['1Notify']);
    await button(page, 'Different 6').click();
    await expect(trial(page, 1).getByRole('insertion')).toHaveText('Badly');
    await expect(trial(page, 1).getByText('unchanged characters')).toBeVisible();
  });
});
