import { renameSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { startMockGitHub } from '#test/mock-github';
import { FOREVER, startMockProvider } from '#test/mock-provider';
import { colossusFile, processFile, stage, step } from '#test/workflows';
import { expect, expectAccessible, test } from './fixtures';
import { button, listRuns, openLatestRun, pageHeader, region, timeline } from './run-screens';
import { bindCheckout, goTo, sidebar } from './screens';

const ASK = { id: 'ask', type: 'agent', prompt: 'Well?' };

const append = (id: string) => step.tool(id, 'write', { file_path: 'log.txt', content: `${id}\n`, mode: 'append' });

function colossus(name: string, steps, more = {}) {
  const metadata = { name, version: '1', description: 'A sample' };
  return { [`${name}.yaml`]: colossusFile(steps, { metadata, capabilities: ['write'], ...more }) };
}

const items = (page: Page) => page.getByRole('list', { name: 'Waiting for you' }).locator('> li');
const openInbox = (page: Page) => sidebar(page).getByRole('button', { name: 'Needs you' }).click();

/** Whether each of the buttons in `scope` was ignoring presses at the moment when `text` left the page. */
const inertWhenGone = (scope: Locator, text: string) =>
  scope.evaluateHandle(
    (element, gone) => ({
      states: new Promise((resolve) =>
        new MutationObserver(() => {
          if (document.body.textContent?.includes(gone)) return;
          resolve([...element.querySelectorAll('section button')].map((each) => each.ariaDisabled));
        }).observe(document.body, { childList: true, subtree: true }),
      ),
    }),
    text,
  );

test("a trigger's run says whose it is, and what is always allowed stays with the trigger", async ({ app }) => {
  await bindCheckout(app, colossus('note', [append('seen')]));
  const workdir = app.folder('notes');
  for (const id of ['daily', 'nightly']) {
    await app.cli(['schedule', 'create', id, 'note', '--every', '24h', '--workdir', workdir]);
  }
  const page = await app.open();
  await goTo(page, 'Triggers');
  await page.getByRole('option', { name: 'nightly' }).click();
  await page.reload();
  await button(region(page, 'nightly'), 'Run now').dblclick({ delay: 40 });
  await button(sidebar(page), 'Needs you 1').click();
  await expect(items(page)).toContainText([`Schedule nightly${workdir}`]);
  await expectAccessible(page);
  await button(page, 'Always allow').click();
  await expect(page.getByText('Added to the schedule nightly.')).toBeVisible();

  await page.goBack();
  await button(region(page, 'nightly'), 'Run now').click();
  await expect(region(page, 'History').getByRole('listitem')).toHaveText([/Completed/, /Completed/]);

  await test.step('it says when its program has moved on', async () => {
    app.folder('my flows', colossus('note', [append('changed')]));
    await expect(page.getByRole('option', { name: 'nightly' })).toContainText('Older revision');
    await button(page, 'Move to the latest…').click();
    await button(page.getByRole('dialog'), 'Save').click();
    await expect(page.getByRole('option', { name: 'nightly' })).not.toContainText('Older revision');
  });

  await test.step('a double click runs it again once', async () => {
    await openLatestRun(page, 'note');
    await expect(region(page, 'Details')).toContainText('Schedule nightly');
    await button(page, 'Run again').dblclick({ delay: 40 });
    await button(page.getByRole('dialog'), 'Run again').dblclick({ delay: 40 });
    await expect(pageHeader(page)).toContainText('Waiting');
    expect(await listRuns(app)).toHaveLength(3);
  });
});

test('an interrupted run and a trigger that has stopped need you, and a slow model shows its time', async ({ app }) => {
  const mock = await startMockProvider([{ hold: FOREVER }, 'Fine.']);
  await bindCheckout(app, colossus('asker', [ASK]));
  const [kept, moved] = [app.folder('kept'), app.folder('moved')];
  await app.cli(['schedule', 'create', 'a', 'asker', '--every', '1h', '--workdir', moved]);
  await app.cli(['schedule', 'create', 'b', 'asker', '--every', '24h', '--workdir', kept]);
  renameSync(moved, `${moved} away`);
  await app.cli(['schedule', 'tick', '--at', new Date(Date.now() + 4_000_000).toISOString()]);
  await app.cli(['schedule', 'run', 'b']);
  let page = await app.open(mock.env());
  await openLatestRun(page, 'asker');
  await expect(page.getByText(/Waiting for the model · \d/)).toBeVisible();
  await expect.poll(() => mock.requests).toHaveLength(1);
  await app.kill();

  page = await app.open(mock.env());
  await button(sidebar(page), 'Needs you 2').click();
  await expect(items(page)).toContainText([/kept.*was interrupted/, /switched itself off.*does not exist/]);
  await expectAccessible(page);
  await button(page, 'Resume').click();
  // A card that is moving up takes no press.
  await expect(items(page)).toHaveCount(1);
  await button(page, 'Leave it off').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await expect.poll(() => listRuns(app)).toMatchObject([{ status: 'completed', usage: { cost_usd: null } }]);
  await mock.close();
});

test('what is typed outlasts the page, and a card that moves up takes no press', async ({ app }) => {
  const question = { id: 'name', type: 'wait_for_input', prompt: 'Who is there?', schema: { type: 'string' } };
  const stages = [stage.gate('gate'), stage.signal('paid', { after: { gate: 'approved' } })];
  await bindCheckout(app, {
    ...colossus('greeter', [question]),
    'order.process.json': processFile(stages, { processId: 'process:order' }),
  });
  const { run_id: id } = (await app.cli(['run', 'greeter', '--json'])).json;
  await app.cli(['runs', 'signal', (await app.cli(['run', 'order', '--json'])).json.run_id, 'payed']);
  const page = await app.open();
  await openInbox(page);
  await page.getByLabel('Your answer').fill('Ada');
  await page.getByLabel('Note').fill('Checked');
  await button(items(page).last(), 'Open the run').click();
  await expect(page.getByLabel('Note')).toHaveValue('Checked');
  await expect(page.getByRole('status').filter({ hasText: 'no step has taken' })).toContainText('payed');

  async function openSignalDialog() {
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Send a signal…' }).click();
  }
  await openSignalDialog();
  await expect(page.getByRole('combobox', { name: 'Signal' }).getByRole('option')).toHaveText(['paid']);
  await page.getByLabel('Payload').fill('12');
  await page.reload();
  await openSignalDialog();
  await expect(page.getByLabel('Payload')).toHaveValue('12');
  await button(page.getByRole('dialog'), 'Send').click();

  await openInbox(page);
  await expect(page.getByLabel('Your answer')).toHaveValue('Ada');
  await expect(button(page, 'Approve')).toBeEnabled();
  const watch = await inertWhenGone(items(page).last(), 'Who is there?');
  await app.cli(['runs', 'answer', id, '"Grace"']);
  expect(await watch.evaluate(({ states }) => states)).toEqual(['true', 'true']);
  await button(page, 'Approve').click();
  await openLatestRun(page, 'order');
  await expect(region(page, 'Result')).toContainText(/Checked.*12/s);

  await test.step('requests that wait side by side share a card, which can be taken apart', async () => {
    const github = await startMockGitHub();
    const url = (issue: number) => `${github.url}/repos/acme/site/issues/${issue}/labels`;
    const label = (issue: number) => [
      step.tool(`label${issue}`, 'http_request', { method: 'POST', url: url(issue), json: ['bug'] }),
    ];
    const files = colossus('triage', [step.parallel('all', 3, label(1), label(2), label(3))], {
      capabilities: ['http_request'],
    });
    await app.cli(['run', 'triage.yaml'], { cwd: app.folder('triage', files) });
    await button(sidebar(page), 'Needs you 1').click();
    await expect(page.getByRole('list', { name: 'Requests' }).getByRole('listitem')).toContainText([1, 2, 3].map(url));
    await expectAccessible(page);
    await button(page, 'One by one').click();
    await button(page, 'Allow once').click();
    await expect(region(page, `Send a change to ${new URL(github.url).host}`)).toContainText(url(2));
    await button(page, 'Show all 2').click();
    await button(page, 'Allow these 2').click();
    await expect.poll(() => github.changes()).toHaveLength(3);
    github.close();
  });
});

test('a run that failed at the spending limit goes on from there', async ({ app }) => {
  const mock = await startMockProvider(['Fine.']);
  const env = mock.env('openai');
  await bindCheckout(app, colossus('asker', [append('first'), ASK]));
  await app.cli(['settings', 'set', 'monthly_limit_usd', '0']);
  const workdir = app.folder('notes');
  const failed = await app.cli(['run', 'asker', '--allow', 'write', '--workdir', workdir], { env });
  expect(failed.stderr).toContain('go on from step 3, repeating nothing');
  const page = await app.open(env);
  await openLatestRun(page, 'asker');
  await expect(button(page, 'Change the limit')).toBeVisible();
  await app.cli(['settings', 'set', 'monthly_limit_usd', '5']);
  await expect(button(page, 'Change the limit')).toBeHidden();
  await button(page, 'Go on from there').click();
  await expect(region(page, 'Result')).toContainText('Fine.');
  await expect(timeline(page).getByRole('option')).toContainText(['first · log.txt', 'Attempt 2']);
  await mock.close();
});

test('the list of runs keeps its filters and its place, and a run its step', async ({ app }) => {
  const invoices = Array.from({ length: 130 }, (_, index) => ({ task: `Invoice ${index}` }));
  const each = { id: 'one', type: 'workflow', workflow: 'item', version: '1', inputs: { $from: '/item' } };
  await bindCheckout(app, {
    ...colossus('batch', [step.foreach('all', '/inputs/items', each)], { stepBudget: 200 }),
    ...colossus('item', [step.emit('done')]),
  });
  await app.cli(['run', 'batch', '--inputs', JSON.stringify({ items: invoices })]);
  const page = await app.open();
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('button');
  const search = page.getByRole('searchbox', { name: 'Search programs, inputs and ids' });
  await goTo(page, 'Runs');
  await search.fill('invoice');
  await page.getByLabel('From', { exact: true }).fill('2020-01-31');
  await rows.nth(99).scrollIntoViewIfNeeded();
  await rows.nth(125).scrollIntoViewIfNeeded();
  await expect(rows.nth(125)).toBeInViewport();
  await rows.nth(125).click();
  await button(page, 'Parent run').click();
  await timeline(page).getByRole('option').last().click();
  await page.reload();
  await expect(page.getByRole('tab', { selected: true })).toHaveText('Step 131');

  await page.goBack();
  await page.goBack();
  await expect(search).toHaveValue('invoice');
  await expect(rows.nth(125)).toBeInViewport();
  await page.getByLabel('To', { exact: true }).fill('2020-02-01');
  await expect(page.getByText('No run matches these filters')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Clear filters').click();

  await search.fill('batch');
  await rows.filter({ hasText: 'batch' }).click();
  await button(pageHeader(page), 'Runs').click();
  await expect(search).toHaveValue('batch');
  await page.goBack();
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(search).toHaveValue('batch');
  await page.goBack();
  await expect(page.getByText('This is no longer here')).toBeVisible();
});
