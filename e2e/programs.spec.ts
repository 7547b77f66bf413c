import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { writeFiles } from '#test/write-files';
import { expect, expectAccessible, test } from './fixtures';
import { bindCheckout, echoWorkflow, git, goTo, openForm, programRow, runCard, sidebar } from './screens';

const favorites = (page: Page) => sidebar(page).getByRole('region', { name: 'Favorites' });

async function select(page: Page, name: string) {
  await goTo(page, 'Programs');
  await programRow(page, name).click();
  return page.getByRole('region', { name, exact: true });
}

test('a binding and a favorite survive a restart, and a broken program hides no other', async ({ app }) => {
  const checkout = await bindCheckout(app, {
    ...echoWorkflow('alpha'),
    ...echoWorkflow('beta'),
    ...echoWorkflow('charlie'),
  });
  let page = await app.open();
  const star = (await select(page, 'beta')).getByRole('button', { name: 'Favorite' });
  await star.click({ clickCount: 3 });
  await expect
    .poll(async () => (await app.cli(['workflows', 'list', '--json'])).json.programs)
    .toContainEqual(expect.objectContaining({ name: 'beta', favorite: true }));
  await app.quit();

  page = await app.open();
  await expect(favorites(page)).toContainText('beta');
  await goTo(page, 'Programs');
  writeFiles(checkout, { ...echoWorkflow('delta'), 'broken.yaml': 'apiVersion: colossus.dev/v1alpha1\nkind: [\n' });
  await page.getByRole('button', { name: 'Refresh' }).click();
  for (const name of ['alpha', 'beta', 'charlie', 'delta']) await expect(programRow(page, name)).toBeVisible();
  await programRow(page, 'Invalid').click();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('broken.yaml:');
  await expect(page.getByRole('button', { name: 'Use', exact: true })).toBeDisabled();
  await expectAccessible(page);
});

test('a moved checkout is located again, with its favorite, history and paused run', async ({ app }) => {
  const approval = { id: 'ask', type: 'approval', prompt: 'Go ahead?' };
  const checkout = await bindCheckout(app, {
    ...echoWorkflow('quick'),
    ...echoWorkflow('paused', undefined, [approval]),
  });
  await app.cli(['workflows', 'favorite', 'quick']);
  let page = await app.open();
  for (const [name, status] of [
    ['quick', 'Completed'],
    ['paused', 'Waiting'],
  ]) {
    await (await openForm(page, name)).getByRole('button', { name: 'Run', exact: true }).click();
    await expect(runCard(page, name)).toContainText(status);
  }
  await app.quit();
  renameSync(checkout, `${checkout} moved`);

  page = await app.open();
  await sidebar(page)
    .getByRole('region', { name: 'Chats' })
    .getByRole('button', { name: 'quick', exact: true })
    .click();
  await expect(runCard(page, 'quick')).toContainText('Completed');
  await page.keyboard.press('ControlOrMeta+1');
  await page.getByRole('button', { name: 'Locate…' }).first().click();
  await expect(page.getByLabel('Where is my flows now?')).toBeFocused();
  await page.keyboard.insertText(`${checkout} moved`);
  await page.getByRole('button', { name: 'Locate', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('2 programs');
  await page.getByRole('button', { name: 'Close' }).click();

  await favorites(page).getByRole('button', { name: 'quick' }).click();
  await expect(page.getByRole('form', { name: 'Run quick' })).toBeVisible();
  await sidebar(page).getByRole('button', { name: 'Needs you 1' }).click();
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(sidebar(page).getByRole('button', { name: 'Needs you', exact: true })).toBeVisible();
});

test('a failed refresh keeps the list and shows its error, until one succeeds', async ({ app }) => {
  const checkout = await bindCheckout(app, echoWorkflow('alpha'));
  const page = await app.open();
  await select(page, 'alpha');
  const refresh = page.getByRole('button', { name: 'Refresh' });
  renameSync(checkout, `${checkout} aside`);
  symlinkSync(checkout, checkout, 'junction');
  await refresh.click();
  const error = page.getByRole('alert').filter({ hasText: 'The list may be out of date' });
  await expect(error).toContainText(checkout);
  await expect(programRow(page, 'alpha')).toBeVisible();

  rmSync(checkout);
  renameSync(`${checkout} aside`, checkout);
  await refresh.click();
  await expect(error).toBeHidden();
});

test('Use explains a revoked program, and the remedy is one button', async ({ app }) => {
  await bindCheckout(app, echoWorkflow('alpha'));
  await app.cli(['workflows', 'favorite', 'alpha']);
  const page = await app.open();
  const pane = await select(page, 'alpha');
  await pane.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Revoke authorization' }).click();
  await expect(pane.getByRole('button', { name: 'Use' })).toBeDisabled();

  await favorites(page).getByRole('button', { name: 'alpha' }).click();
  await expect(page.getByRole('alert')).toContainText(/alpha could not be opened.*revoked/i);

  await page.getByRole('button', { name: 'Show the program' }).click();
  await pane.getByRole('button', { name: 'Authorize' }).click();
  await pane.getByRole('button', { name: 'Use' }).click();
  await expect(page.getByRole('form', { name: 'Run alpha' })).toBeVisible();
});

test('the list follows the files, filters by source, and empties on unbinding', async ({ app }) => {
  const checkout = await bindCheckout(app, { ...echoWorkflow('alpha'), ...echoWorkflow('beta') });
  const page = await app.open();
  await goTo(page, 'Programs');
  await page.getByRole('button', { name: 'Source', exact: true }).click();
  await page.getByRole('menuitemcheckbox', { name: 'my flows' }).click();
  const rows = page.getByRole('listbox', { name: 'Programs' }).getByRole('option');
  await expect(rows).toHaveCount(2);
  rmSync(join(checkout, 'beta.yaml'));
  await expect(rows).toHaveCount(1);

  await page.getByRole('button', { name: 'Sources' }).click();
  await page.getByLabel('Checkout folder').fill(join(checkout, 'nowhere'));
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Checkout folder')).toHaveAccessibleDescription(/nowhere/);
  await page.getByRole('button', { name: 'Unbind my flows' }).click();
  await page.getByRole('button', { name: 'Unbind', exact: true }).click();
  await page.getByRole('dialog', { name: 'Sources' }).getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'Clear search and filters' }).click();
  await expect(programRow(page, 'release_notes')).toBeVisible();
});

test('a long list renders only the rows in view, and the keyboard reaches the rest', async ({ app }) => {
  const names = Array.from({ length: 300 }, (_, index) => `flow-${String(index).padStart(3, '0')}`);
  await bindCheckout(app, Object.assign({}, ...names.map((name) => echoWorkflow(name))));
  const page = await app.open();
  await goTo(page, 'Programs');
  await expect(programRow(page, 'flow-000')).toBeVisible();
  expect(await page.getByRole('option').count()).toBeLessThan(40);
  await page.keyboard.type('flow-299');
  await expect(programRow(page, 'flow-299')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('form', { name: 'Run flow-299' })).toBeVisible();
});

test('a source that is cloned from a Git URL shows an update before taking it', async ({ app }) => {
  const origin = app.folder('shared-flows', echoWorkflow('alpha'));
  git(origin, 'init');
  git(origin, 'add', '.');
  git(origin, 'commit', '-m', 'Add alpha');
  const page = await app.open();
  await goTo(page, 'Programs');
  await page.getByRole('button', { name: 'Sources' }).click();
  await page.getByLabel('Or a Git URL').fill(pathToFileURL(origin).href);
  await page.getByRole('button', { name: 'Clone' }).click();
  await page.getByRole('checkbox', { name: 'alpha' }).check();
  await page.getByRole('button', { name: 'Authorize 1 program' }).click();

  writeFiles(origin, echoWorkflow('beta'));
  git(origin, 'add', '.');
  git(origin, 'commit', '-m', 'Add beta');
  await page.getByRole('button', { name: 'Sources' }).click();
  await page.getByRole('button', { name: 'Check for updates' }).click();
  await expect(page.getByRole('dialog')).toContainText('+  name: beta');
  expect((await app.cli(['workflows', 'show', 'beta'])).exit).toBe(1);
  await page.getByRole('button', { name: /^Update to/ }).click();
  await expect(page.getByRole('button', { name: 'Authorize 1…' })).toBeVisible();
});
