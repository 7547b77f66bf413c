import type { Page } from '@playwright/test';
import { FOREVER, type MockProvider, startMockProvider } from '#test/mock-provider';
import { expect, expectAccessible, test } from './fixtures';
import { bindCheckout, echoWorkflow, goTo, openForm, runCard, sidebar } from './screens';

const box = (page: Page) => page.getByRole('textbox', { name: 'Message' });
const chats = (page: Page) => sidebar(page).getByRole('region', { name: 'Chats' });
const greet = echoWorkflow('greet', {
  type: 'object',
  properties: { who: { type: 'string' }, times: { type: 'integer' } },
});

async function send(page: Page, text: string) {
  await box(page).fill(text);
  await box(page).press('Enter');
}

let model: MockProvider;
test.beforeEach(async () => {
  model = await startMockProvider();
});
test.afterEach(() => model.close());

test('a reply streams, can be stopped, and shows markup as text', async ({ app }) => {
  model.reply({ text: '**Half** a reply <img src=x>', hold: FOREVER }, 'A whole one.');
  const page = await app.open(model.env());
  await send(page, 'Hello');
  const log = page.getByRole('log');
  await expect(log).toContainText('Half a reply <img src=x>');
  await page.getByRole('button', { name: 'Stop' }).click();
  await model.requests[0].closed;
  await expect(page.getByRole('button', { name: 'Send' })).toBeVisible();
  await send(page, 'Again');
  await expect(log).toContainText(/Hello.*Half a reply.*Again.*A whole one/);
  await expect(box(page)).toBeEmpty();
  await expectAccessible(page);
});

test('a program that the assistant proposes is a prefilled form that only the user submits', async ({ app }) => {
  await bindCheckout(app, greet);
  model.reply(
    { toolCalls: [{ name: 'propose_program', arguments: { name: 'greet', values_json: '{"who": "Ada"}' } }] },
    'Here it is.',
  );
  const page = await app.open(model.env());
  await box(page).pressSequentially('Please try @gree');
  await box(page).press('Tab');
  await expect(box(page)).toHaveValue('Please try @greet ');
  await box(page).press('Enter');
  await expect(page.getByLabel('Who')).toHaveValue('Ada');
  expect((await app.cli(['runs', 'list', '--json'])).json.runs).toEqual([]);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runCard(page, 'greet')).toContainText('Ada');
});

test('with no model, a message and a program that needs one both lead to Settings', async ({ app }) => {
  const page = await app.open();
  await send(page, 'Hello');
  await expect(page.getByRole('alert').getByRole('button', { name: 'Model settings' })).toBeVisible();
  const form = await openForm(page, 'review_branch');
  await form.getByRole('button', { name: 'Connect a model' }).click();
  await expect(sidebar(page).getByRole('button', { name: 'Settings' })).toHaveAttribute('aria-current', 'page');
});

test('a run, a half-filled form and a draft survive a crash', async ({ app }) => {
  await bindCheckout(app, greet);
  let page = await app.open();
  await (await openForm(page, 'greet')).getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runCard(page, 'greet')).toContainText('Completed');
  await openForm(page, 'greet');
  await page.getByLabel('Times').fill('not yet');
  await box(page).fill('今日の draft');
  // The host answers in order, so once this is stored the drafts are too.
  await page.getByRole('button', { name: 'Chat actions' }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByLabel('Title').fill('Greetings');
  await page.keyboard.press('Enter');
  await expect(chats(page)).toContainText('Greetings');
  await app.kill();

  page = await app.open();
  await goTo(page, 'Greetings');
  await expect(runCard(page, 'greet')).toContainText('Completed');
  await expect(page.getByLabel('Times')).toHaveValue('not yet');
  await expect(box(page)).toHaveValue('今日の draft');
});

test('chats keep their own drafts, and are searched and deleted', async ({ app }) => {
  model.reply('Tomatoes like sun.', 'Trains leave hourly.');
  const page = await app.open(model.env());
  for (const [question, answer] of [
    ['Garden', 'Tomatoes'],
    ['Travel', 'Trains'],
  ]) {
    await goTo(page, 'New chat');
    await send(page, question);
    await expect(page.getByRole('log')).toContainText(answer);
    await box(page).fill(`More on ${question}`);
  }
  await chats(page).getByRole('button', { name: 'Search chats' }).click();
  await page.keyboard.type('tomatoes');
  await expect(chats(page)).not.toContainText('Travel');
  await goTo(page, 'Garden');
  await expect(box(page)).toHaveValue('More on Garden');

  await page.getByRole('button', { name: 'Chat actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(chats(page)).toContainText('No chat matches.');
  await expect(page.getByRole('heading', { name: 'New chat' })).toBeVisible();
});
