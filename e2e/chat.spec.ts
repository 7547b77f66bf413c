import type { Page } from '@playwright/test';
import { FOREVER, type MockProvider, startMockProvider } from '#test/mock-provider';
import { browserOnly, expect, expectAccessible, test } from './fixtures';
import { bindCheckout, echoWorkflow, goTo, openForm, programRow, runCard, sidebar } from './screens';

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

/** The host answers in order, so once the title is stored, so are the drafts that were typed before. */
async function rename(page: Page, title: string) {
  await page.getByRole('button', { name: 'Chat actions' }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByLabel('Title').fill(title);
  await page.keyboard.press('Enter');
  await expect(chats(page)).toContainText(title);
}

let model: MockProvider;
test.beforeEach(async () => {
  model = await startMockProvider();
});
test.afterEach(() => model.close());

test('a reply streams, can be stopped, and shows markup as text', async ({ app }) => {
  model.reply(
    { text: '**Half** a reply <img src=x>', reasoning: 'They greet me.\n\nBe brief.', hold: FOREVER },
    { status: 400, message: 'mock does not support tools' },
    'A whole one.',
  );
  const page = await app.open({ REPERTOIRE_LOCAL_URL: model.url() });
  await expect(page.getByRole('button', { name: 'local/mock' })).toBeVisible();
  await send(page, 'Hello');
  const log = page.getByRole('log');
  await expect(log).toContainText('Half a reply <img src=x>');
  await expect(log.getByRole('status')).toContainText(/Writing · [\d.]+ s/);
  await page.getByRole('button', { name: 'Stop' }).click();
  await model.requests[0].closed;
  await expect(page.getByRole('button', { name: 'Send' })).toBeVisible();
  await send(page, 'Again');
  await expect(log).toContainText(/Hello.*Half a reply.*Stopped.*Again.*A whole one/);
  await expect(log).toContainText('This model cannot call tools');
  await expect(box(page)).toBeEmpty();

  await page.reload();
  await expect(log).not.toContainText('Be brief.');
  await log.getByText('Reasoning').click();
  await expect(log.getByRole('region', { name: 'Reasoning' })).toContainText('Be brief.');
  await expectAccessible(page);
});

test('a program that the assistant proposes is a prefilled form that only the user submits', async ({ app }) => {
  await bindCheckout(app, greet);
  model.reply(
    { toolCalls: [{ name: 'propose_program', arguments: { name: 'greet', values_json: '{"who": "Ada"}' } }] },
    'Here it is.',
  );
  const page = await app.open(model.env());
  await box(page).pressSequentially('Please try @csv-check');
  await expect(programRow(page, 'csv_check')).toBeVisible();
  await box(page).fill('Please try @gree');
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
  await expect(page.getByRole('log').getByRole('button', { name: 'Connect a model' })).toBeVisible();
  const form = await openForm(page, 'review_branch');
  await form.getByRole('button', { name: 'Connect a model' }).click();
  await expect(sidebar(page).getByRole('button', { name: 'Settings' })).toHaveAttribute('aria-current', 'page');
  await page.keyboard.press('ControlOrMeta+[');
  await expect(form).toBeVisible();
});

test('a run, a half-filled form and a draft survive killing the app', async ({ app }) => {
  await bindCheckout(app, greet);
  let page = await app.open();
  await (await openForm(page, 'greet')).getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runCard(page, 'greet')).toContainText('Completed');
  await openForm(page, 'greet');
  await page.getByLabel('Times').fill('not yet');
  await box(page).fill('今日の draft');
  await rename(page, 'Greetings');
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

  await page.keyboard.press('ControlOrMeta+[');
  await expect(page.getByText('This chat was deleted')).toBeVisible();
  await expect(box(page)).toBeHidden();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('csv_check');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('form', { name: 'Run csv_check' })).toBeVisible();
  await expect(page.getByRole('log')).not.toContainText('Tomatoes');
});

test('a reply that fails or waits says why, and is sent again with one button', async ({ app }) => {
  model.reply(
    { status: 401, message: 'The key has expired.' },
    { status: 429, headers: { 'retry-after': '90' } },
    { text: 'Back again.', usage: { input: 2000, output: 5, cached: 1500 } },
  );
  const page = await app.open(model.env());
  await send(page, 'Hello');
  await expect(page.getByRole('alert')).toContainText('did not accept the API key');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('log')).toContainText('is limiting your requests');
  await page.reload();
  await expect(page.getByRole('log')).toContainText(/is limiting your requests. Trying again in (1 min )?\d+ s/);
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('log')).toContainText(/Back again.*2,005 tokens \(1,500 cached\)/);
  await expect(page.getByRole('button', { name: 'Try again' })).toBeHidden();
});

test('a result is context for the next question, and its input can be used again', async ({ app }) => {
  await bindCheckout(app, greet);
  model.reply('It greeted Ada.');
  const page = await app.open(model.env());
  await (await openForm(page, 'greet')).getByLabel('Who').fill('Ada');
  await page.keyboard.press('Enter');
  await expect(runCard(page, 'greet')).toContainText('Completed');
  await send(page, 'Whom did it greet?');
  await expect(page.getByRole('log')).toContainText('It greeted Ada.');
  expect(model.requests[0].raw).toMatch(/completed.*received.*Ada/);
  await page.getByRole('button', { name: 'Use again' }).click();
  await expect(page.getByLabel('Who')).toHaveValue('Ada');
});

test('an agent flow asks for its inputs alone, and offers the default model in place of its own', async ({ app }) => {
  await bindCheckout(app, {
    'poem.oaf': `workflow "Poem" {
      state {
        lines: int @default(4)
        topic: string @required
        poem: string
      }
      agent Poet {
        instructions: "Write a poem."
        model: "claude-sonnet-4-5"
        inputs: [topic, lines]
        outputs: [poem]
      }
      flow {
        start -> Poet
        Poet -> end
      }
    }`,
  });
  model.reply('Rain on the roof.');
  const page = await app.open(model.env());
  const form = await openForm(page, 'poem');
  await expect(form.locator('label')).toHaveText(['Topic', 'Lines']);
  await expect(form.getByRole('status')).toContainText('claude-sonnet-4-5');
  await form.getByLabel('Topic').fill('rain');
  await form.getByRole('button', { name: 'Run with the default model' }).click();
  await expect(runCard(page, 'poem')).toContainText('Rain on the roof.');
  expect(model.requests.map((request) => request.model)).toEqual(['mock']);
});

test('a crash of the window loses neither a draft nor a half-filled form', async ({ app }) => {
  await bindCheckout(app, greet);
  const crashing = await app.open();
  await (await openForm(crashing, 'greet')).getByLabel('Who').pressSequentially('Ada');
  await box(crashing).pressSequentially('A thought');
  await rename(crashing, 'Greetings');

  const page = await app.crashWindow();
  await expect(page.getByLabel('Who')).toHaveValue('Ada');
  await expect(box(page)).toHaveValue('A thought');
});

test('a proposed form leaves the keyboard alone, and shows all that the assistant filled in', async ({ app }) => {
  await bindCheckout(app, greet);
  const values = { who: 'Ada\nGrace', mood: 'warm', spare: 1 };
  const propose = (args: object) => ({ name: 'propose_program', arguments: args });
  let release = () => {};
  const hold = new Promise<void>((resolve) => (release = resolve));
  const toolCalls = [
    propose({ name: 'greet', values_json: JSON.stringify(values) }),
    propose({ name: 'release_notes', values_json: '{}', working_folder: '/path/B' }),
  ];
  model.reply({ text: 'Half of', cut: 'closed' }, () => hold.then(() => ({ toolCalls })), 'Here they are.');
  const page = await app.open(model.env());
  const own = (await openForm(page, 'greet')).first();
  await send(page, 'Greet them, and write notes for /path/B');
  await expect(page.getByRole('log')).toContainText(/Half of.*Broke off.*Waiting for the model/s);
  await own.getByLabel('Who').pressSequentially('Lin');
  release();
  const folder = page.getByLabel('Working folder');
  await expect(folder).toHaveValue('/path/B');
  await expect(folder).toHaveAccessibleDescription(/Proposed by the assistant/);
  await page.keyboard.type('us');
  await expect(own.getByLabel('Who')).toHaveValue('Linus');

  const proposed = page.getByRole('form', { name: 'Run greet' }).last();
  await expect(proposed.getByLabel('Who')).toHaveValue(values.who);
  await proposed.getByRole('button', { name: 'Remove spare' }).click();
  await proposed.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runCard(page, 'greet')).toContainText('Completed');
  const [{ run_id }] = (await app.cli(['runs', 'list', '--json'])).json.runs;
  const { output } = (await app.cli(['runs', 'show', run_id, '--json'])).json;
  expect(output.received).toEqual({ who: values.who, mood: 'warm' });

  await page.evaluate(() => navigator.clipboard.writeText('\nKen'));
  await own.getByLabel('Who').press('End');
  await page.keyboard.press('ControlOrMeta+v');
  await page.keyboard.type('!');
  await expect(own.getByLabel('Who')).toHaveValue('Linus\nKen!');
});

test('nothing typed is lost to a second tab, or while the host is down', async ({ app }) => {
  browserOnly();
  await bindCheckout(app, greet);
  const first = await app.open();
  await (await openForm(first, 'greet')).getByLabel('Who').fill('Ada');
  const [second, blank] = [await first.context().newPage(), await first.context().newPage()];
  for (const tab of [second, blank]) await tab.goto(first.url());
  await expect(second.getByLabel('Who')).toHaveValue('Ada');
  await second.getByLabel('Times').pressSequentially('12');
  await expect(first.getByLabel('Times')).toHaveValue('12');
  await goTo(blank, 'New chat');

  const restart = await app.loseHost();
  await first.getByLabel('Who').fill('Grace');
  await goTo(second, 'New chat');
  await goTo(second, 'greet');
  await second.getByLabel('Times').fill('3');
  await box(first).fill('Typed in the dark');
  await box(blank).pressSequentially('A first thought');
  await first.close();
  const third = await restart();
  await goTo(third, 'greet');
  for (const tab of [second, third]) {
    await expect(tab.getByLabel('Who')).toHaveValue('Grace');
    await expect(tab.getByLabel('Times')).toHaveValue('3');
    await expect(box(tab)).toHaveValue('Typed in the dark');
  }
  await expect(blank).toHaveURL(/chat\/./);
  await blank.reload();
  await expect(box(blank)).toHaveValue('A first thought');
  await expect(chats(blank).getByRole('button', { name: 'New chat', exact: true })).toHaveCount(1);
});
