import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, expectAccessible, test } from './fixtures';
import { button, listRuns, openLatestRun, pageHeader, pythonProgram, region, startInChat } from './run-screens';
import { bindCheckout, echoWorkflow, openForm, runCard, sidebar } from './screens';

const signOff = (name: string) =>
  echoWorkflow(name, undefined, [
    { id: 'quote', type: 'emit', value: 'Refund 40 € to order __17__' },
    { id: 'first', type: 'approval', prompt: 'Send this?' },
  ]);

test('consent shows the exact diff, command and URL, and nothing happens before it', async ({ app }) => {
  await bindCheckout(
    app,
    pythonProgram(
      'chores',
      `from openprogram.programs.tools.files.bash import bash
from openprogram.programs.tools.files.write import write
from openprogram.programs.tools.web.web_fetch import web_fetch

def work(task):
    write("notes.txt", "milk\\n<b>eggs</b>\\n")
    write("more.txt", "tea\\n")
    return bash("wc -l < notes.txt | tee count.txt") + "\\n\\n" + web_fetch(task)
`,
    ),
  );
  let requests = 0;
  const site = createServer((_, response) => response.end(`Visit ${++requests}`)).unref();
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/prices?item=tea`;
  const workdir = app.folder('home', { 'notes.txt': 'milk\nbread\n' });
  const page = await app.open();
  const card = await startInChat(page, 'chores', { task: url, workdir });

  await expect(card).toContainText(/ milk.*-bread.*\+<b>eggs<\/b>/);
  expect(readFileSync(join(workdir, 'notes.txt'), 'utf8')).toBe('milk\nbread\n');
  await expectAccessible(page);
  await button(card, 'Allow for this run').click();

  await expect(card.locator('pre')).toContainText('wc -l < notes.txt | tee count.txt');
  expect(readdirSync(workdir)).toEqual(['more.txt', 'notes.txt']);
  await expectAccessible(page);
  await button(card, 'Allow once').dblclick();

  await expect(card.locator('pre')).toContainText(url);
  await expectAccessible(page);
  await button(card, 'Deny').click();
  await expect(card.getByRole('status').first()).toHaveText(/Completed|Failed/);
  await expect(region(card, 'Files').getByRole('button')).toContainText(['notes.txt', 'more.txt']);
  expect(requests).toBe(0);
  await expectAccessible(page);
  site.close();
});

test('an approval keeps its text across a reload and a restart', async ({ app }) => {
  await bindCheckout(app, signOff('refund'));
  let page = await app.open();
  await startInChat(page, 'refund');
  const quoted = /Send this\?.*Refund 40 € to order __17__/;
  await expect(region(page, 'Approval needed')).toContainText(quoted);
  await page.reload();
  await expect(region(page, 'Approval needed')).toContainText(quoted);
  await app.quit();

  page = await app.open();
  await button(sidebar(page), 'Needs you 1').click();
  await expect(region(page, 'Approval needed')).toContainText(quoted);
  await expectAccessible(page);
  await page.getByRole('textbox', { name: 'Note' }).fill('Checked the order');
  await button(page, 'Approve').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await openLatestRun(page, 'refund');
  await expect(region(page, 'Result')).toContainText('Checked the order');
});

test('double clicks give one run and one decision', async ({ app }) => {
  const approvals = ['first', 'second'].map((id) => ({ id, type: 'approval', prompt: `The ${id} step?` }));
  await bindCheckout(app, echoWorkflow('twice', undefined, approvals));
  const page = await app.open();
  await button(await openForm(page, 'twice'), 'Run').dblclick();
  const card = runCard(page, 'twice');
  for (const prompt of ['The first step?', 'The second step?']) {
    await expect(region(card, 'Approval needed')).toContainText(prompt);
    await button(card, 'Approve').dblclick();
  }
  await expect(region(card, 'Result')).toContainText('approved');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeEditable();
  expect(await listRuns(app)).toMatchObject([{ status: 'completed' }]);
});

test('of two runs that wait, the cancelled one stays cancelled and the other still waits', async ({ app }) => {
  await bindCheckout(app, { ...signOff('dropped'), ...signOff('kept') });
  let page = await app.open();
  for (const name of ['dropped', 'kept']) await expect(await startInChat(page, name)).toContainText('Send this?');
  await button(runCard(page, 'dropped'), 'Cancel').click();
  await expect(runCard(page, 'dropped')).toContainText('Cancelled');
  await expectAccessible(page);
  await app.quit();

  page = await app.open();
  await openLatestRun(page, 'dropped');
  await expect(pageHeader(page)).toContainText('Cancelled');
  await expect(button(page, 'Approve')).toHaveCount(0);
  const [, dropped] = await listRuns(app);
  expect(await app.cli(['runs', 'answer', dropped.run_id, '{"approved": true}'])).toMatchObject({ exit: 1 });
  await button(sidebar(page), 'Needs you 1').click();
  await button(page.getByRole('listitem').filter({ hasText: 'kept' }), 'Approve').click();
  await expect.poll(() => listRuns(app)).toMatchObject([{ status: 'completed' }, { status: 'cancelled' }]);
});

test('a paused run goes on with its own code after the checkout has moved', async ({ app }) => {
  const checkout = await bindCheckout(
    app,
    pythonProgram(
      'greeter',
      `from openprogram.programs.workflow.ask_user import ask_user

def work(task):
    return "Hello, " + ask_user("Who is there?")
`,
    ),
  );
  let page = await app.open();
  await expect(await startInChat(page, 'greeter', { task: 'Greet' })).toContainText('Who is there?');
  await app.quit();
  renameSync(checkout, `${checkout} moved`);

  page = await app.open();
  await openLatestRun(page, 'greeter');
  await page.getByRole('textbox', { name: 'Your answer' }).fill('週報');
  await expectAccessible(page);
  await button(page, 'Answer').click();
  await expect(region(page, 'Result')).toContainText('Hello, 週報');
});

test('a step that was killed halfway is uncertain, and is not repeated by reopening', async ({ app }) => {
  await bindCheckout(
    app,
    pythonProgram(
      'append',
      `from openprogram.programs.tools.files.bash import bash

def work(task):
    return "The step said: " + bash("echo line >> log.txt; sleep 600", timeout=600000)
`,
    ),
  );
  const workdir = app.folder('logs');
  const log = () => existsSync(join(workdir, 'log.txt')) && readFileSync(join(workdir, 'log.txt'), 'utf8');
  let page = await app.open();
  await button(await startInChat(page, 'append', { task: 'Once', workdir }), 'Allow for this run').click();
  await expect.poll(log).toBe('line\n');

  for (let reopened = 0; reopened < 2; reopened++) {
    await app.kill();
    page = await app.open();
    await openLatestRun(page, 'append');
    await expect(pageHeader(page)).toContainText('Uncertain');
    await expect(region(page, 'Did this happen?')).toContainText('echo line >> log.txt; sleep 600');
    await expect(button(sidebar(page), 'Needs you 1')).toBeVisible();
    expect(log()).toBe('line\n');
  }
  await expectAccessible(page);

  await test.step('retrying is a choice, and both attempts are kept', async () => {
    await button(page, 'Retry it').click();
    await expect.poll(log).toBe('line\nline\n');
    await app.kill();
    page = await app.open();
    await openLatestRun(page, 'append');
    await button(page, 'Mark as done…').click();
    await page.getByLabel('Result').fill('checked by hand');
    await expectAccessible(page);
    await button(page.getByRole('dialog'), 'Mark as done').click();
    await expect(region(page, 'Result')).toContainText('The step said: checked by hand');
    await page.getByRole('option').last().click();
    await expect(region(page, 'Attempts').getByRole('button')).toHaveCount(2);
    await expectAccessible(page);
    expect(log()).toBe('line\nline\n');
  });
});

test('tidy_folder shows its plan, moves the files, and puts them back', async ({ app }) => {
  const files = { '__draft__ 1.pdf': 'a', '写真.png': 'b', 'unknown.xyz': 'c' };
  const workdir = app.folder('Downloads', files);
  const page = await app.open();
  let card = await startInChat(page, 'tidy_folder', { workdir });
  await expect(region(card, 'Approval needed')).toContainText('__draft__ 1.pdf → Documents/__draft__ 1.pdf');
  await expectAccessible(page);
  await button(card, 'Approve').click();
  await button(card, 'Allow for this run').click();
  await expect(region(card, 'Result')).toContainText('Moved 2 of 2 files.');
  expect(readFileSync(join(workdir, 'Images/写真.png'), 'utf8')).toBe('b');
  await expectAccessible(page);

  const undoList = readdirSync(workdir).find((name) => name.startsWith('tidy-undo-'));
  card = await startInChat(page, 'tidy_folder', { task: undoList, workdir });
  await button(card, 'Approve').click();
  await button(card, 'Allow for this run').click();
  await expect(region(card, 'Result')).toContainText('Moved 2 of 2 files.');
  expect(readdirSync(workdir)).toEqual(expect.arrayContaining(Object.keys(files)));
});
