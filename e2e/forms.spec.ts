import type { Locator } from '@playwright/test';
import { type App, expect, expectAccessible, test } from './fixtures';
import { bindCheckout, composeAndConfirm, echoWorkflow, goTo, openForm, programRow, runCard } from './screens';

async function openWith(app: App, properties: object, required: string[] = [], steps: object[] = []) {
  await bindCheckout(app, echoWorkflow('echo', { type: 'object', properties, required }, steps));
  return app.open();
}

const runButton = (form: Locator) => form.getByRole('button', { name: 'Run', exact: true });
const allRuns = async (app: App) => (await app.cli(['runs', 'list', '--json'])).json.runs;

/** What the program received. */
async function submit(app: App, form: Locator) {
  await runButton(form).click();
  await expect(form).toBeHidden();
  await expect(runCard(form.page(), 'echo').last()).toContainText('Completed');
  const [latest] = await allRuns(app);
  return (await app.cli(['runs', 'show', latest.run_id, '--json'])).json.output.received;
}

test('an optional number is absent when untouched or erased, 0 when 0, and refused when it is no number', async ({
  app,
}) => {
  const page = await openWith(app, { limit: { type: 'integer' } });
  const limit = page.getByLabel('Limit');
  expect(await submit(app, await openForm(page, 'echo'))).toEqual({});

  const form = await openForm(page, 'echo');
  await limit.fill('5');
  await limit.clear();
  expect(await submit(app, form)).toEqual({});

  await openForm(page, 'echo');
  await limit.fill('abc');
  await runButton(form).click();
  await expect(limit).toHaveAccessibleDescription('Enter a number.');
  await expect(limit).toBeFocused();
  expect(await allRuns(app)).toHaveLength(2);

  await limit.fill('0');
  await expect(limit).toHaveValue('0');
  expect(await submit(app, form)).toEqual({ limit: 0 });
});

test('switches work from the keyboard, and off arrives as false', async ({ app }) => {
  const page = await openWith(app, { force: { type: 'boolean' }, notify: { type: 'boolean', default: true } }, [
    'force',
  ]);
  const form = await openForm(page, 'echo');
  await expect(form.getByRole('switch', { name: 'Force' })).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  expect(await submit(app, form)).toEqual({ force: false, notify: false });
});

test('enums, lists, nested objects and JSON arrive as entered, and can be reused', async ({ app }) => {
  const properties = {
    level: { enum: ['low', 'high'], default: 'low' },
    labels: { type: 'array', items: { type: 'string' } },
    owner: { type: 'object', required: ['name'], properties: { name: { type: 'string' } } },
    extra: { type: 'object' },
  };
  const page = await openWith(app, properties, ['owner']);
  const form = await openForm(page, 'echo');
  await form.getByLabel('Level').selectOption('high');
  for (const [index, label] of ['dropped', '<b>kept</b>'].entries()) {
    await form.getByRole('button', { name: 'Add to Labels' }).click();
    await form.getByRole('textbox', { name: `Labels ${index + 1}` }).fill(label);
  }
  await form.getByRole('button', { name: 'Remove Labels 1' }).click();
  await form.getByLabel('Extra').fill('{"deep": [1]}');
  await runButton(form).click();
  await expect(form.getByLabel('Name')).toHaveAccessibleDescription('This is required.');
  await expectAccessible(page);
  await form.getByLabel('Name').fill('Ada');
  const expected = { level: 'high', labels: ['<b>kept</b>'], owner: { name: 'Ada' }, extra: { deep: [1] } };
  expect(await submit(app, form)).toEqual(expected);

  await openForm(page, 'echo');
  await form.getByRole('button', { name: 'Reuse last input' }).click();
  expect(await submit(app, form)).toEqual(expected);
});

test('the Enter that confirms composed text sends, submits and opens nothing', async ({ app }) => {
  await bindCheckout(app, echoWorkflow('echo', { type: 'object', properties: { topic: { type: 'string' } } }));
  const page = await app.open();
  const form = await openForm(page, 'echo');
  await composeAndConfirm(form.getByLabel('Topic'), '今日の');
  await composeAndConfirm(page.getByRole('textbox', { name: 'Message' }), '今日の');

  // The searches compose a word that matches, so that Enter would have something to open.
  await page.keyboard.press('ControlOrMeta+k');
  await composeAndConfirm(page.getByRole('dialog').getByRole('combobox'), 'echo');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('log').getByRole('article')).toHaveCount(1);
  await expect(page.getByRole('log')).not.toContainText('今日の');
  await goTo(page, 'Programs');
  await composeAndConfirm(page.getByRole('searchbox', { name: 'Search programs' }), 'echo');
  await expect(programRow(page, 'echo')).toBeVisible();
  expect(await allRuns(app)).toEqual([]);
});

test('a result that is taller than the window shows from its start', async ({ app }) => {
  const lines = Array.from({ length: 200 }, (_, index) => `Line ${index + 1}`);
  const page = await openWith(app, {}, [], [{ id: 'text', type: 'emit', value: lines.join('\n\n') }]);
  await runButton(await openForm(page, 'echo')).click();
  await expect(runCard(page, 'echo')).toContainText('Line 200');
  await expect(runCard(page, 'echo').getByText('Completed')).toBeInViewport();
});

test('a run is cancelled from its card', async ({ app }) => {
  const page = await openWith(app, {}, [], [{ id: 'ask', type: 'approval', prompt: 'Go ahead?' }]);
  await runButton(await openForm(page, 'echo')).click();
  const card = runCard(page, 'echo');
  await expect(card).toContainText('Go ahead?');
  await card.getByRole('button', { name: /^Cancel/ }).click();
  await expect(card).toContainText('Cancelled');
  await expect(card.getByRole('button', { name: 'Approve' })).toBeHidden();
});

test('a double click starts one run, and a double click on Approve decides once', async ({ app }) => {
  const page = await openWith(app, {}, [], [{ id: 'ask', type: 'approval', prompt: 'Go ahead?' }]);
  await runButton(await openForm(page, 'echo')).dblclick();
  await runCard(page, 'echo').getByRole('button', { name: 'Approve' }).dblclick();
  await expect(runCard(page, 'echo')).toContainText('Completed');
  expect(await allRuns(app)).toHaveLength(1);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await openForm(page, 'echo');
});

test('a 64-bit id stays exact from the fields to the run, and a number that cannot is refused', async ({ app }) => {
  const id = '1234567890123456789';
  const page = await openWith(app, { id: { type: 'integer' }, ratio: { type: 'number' }, extra: { type: 'object' } });
  const form = await openForm(page, 'echo');
  await form.getByLabel('Id').fill(id);
  await form.getByLabel('Ratio').fill('0.12345678901234567890');
  await form.getByLabel('Extra').fill('{"sizes": [1e400]}');
  await runButton(form).click();
  await expect(form.getByLabel('Ratio')).toHaveAccessibleDescription(/would be rounded to 0.12345678901234568/);
  await expect(form.getByLabel('Extra')).toHaveAccessibleDescription(/At sizes.0, 1e400 is beyond the range/);

  await form.getByLabel('Ratio').fill(id);
  await form.getByLabel('Extra').fill(`{"id": ${id}}`);
  await submit(app, form);
  await page.reload();
  await expect(runCard(page, 'echo')).toContainText(id);
  const [{ run_id }] = await allRuns(app);
  const { stdout } = await app.cli(['runs', 'show', run_id, '--json']);
  expect(stdout).toContain(`"received":{"id":${id},"ratio":${id},"extra":{"id":${id}}}`);
});
