import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expectDrawn } from './attachments';
import { expect, expectAccessible, test } from './fixtures';
import { button, region, startInChat } from './run-screens';
import { bindCheckout } from './screens';

const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

const program = (name: string, body: string) => ({
  [`${name}.program.ts`]: `import { approve, bash } from 'repertoire/program';
/** Works in its folder. */
export default async function () {
  ${body}
}`,
});

const files = (page: Page) => page.getByRole('listbox', { name: 'Changed files' });
const diffOf = (page: Page, path: string) => region(page, 'Diffs').getByRole('article', { name: path, exact: true });
const read = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');

async function confirm(page: Page, name: string) {
  await button(page.getByRole('dialog'), name).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test('a run’s changes are followed as it works, undone singly and together, and redone', async ({ app }) => {
  const body = `await bash("sed -i s/12/15/ a.py; rm notes.txt; mkdir out; mv old.txt out");
  await approve('Go on?');
  await bash('echo ${DOT} | base64 -d > b.png');`;
  await bindCheckout(app, program('tidy', body));
  const workdir = app.folder('work', { 'a.py': 'price = 12\n', 'notes.txt': '<b>mine</b>\n', 'old.txt': 'old\n' });
  const page = await app.open();
  const card = await startInChat(page, 'tidy', { workdir });
  await card.getByRole('button', { name: /for this run/i }).click();
  await card.getByRole('button', { name: /^3 changes in its folder/ }).click();

  await expect(diffOf(page, 'a.py')).toContainText(/price = 12.*price = 15/);
  await expect(diffOf(page, 'notes.txt')).toContainText('<b>mine</b>');
  await expect(diffOf(page, 'out/old.txt')).toContainText('old.txt → out/old.txt');
  await expect(page.getByText('has not ended')).toBeVisible();
  await expect(page.getByRole('button', { name: /^Undo/ })).toHaveCount(0);
  const id = (await app.cli(['runs', 'list', '--json'])).json.runs[0].run_id;
  await app.cli(['runs', 'answer', id, 'true']);
  await expect(page.getByRole('tab', { name: 'Changes 4' })).toBeVisible();
  await expectDrawn(diffOf(page, 'b.png').getByRole('img', { name: 'Added: b.png' }));
  await expectAccessible(page);

  await button(page, 'Undo a.py').dblclick();
  await expect(diffOf(page, 'a.py')).toContainText('Undone');
  expect(read(workdir, 'a.py')).toBe('price = 12\n');
  await files(page).press('u');
  await expect(button(page, 'Undo a.py')).toBeVisible();
  expect(read(workdir, 'a.py')).toBe('price = 15\n');

  writeFileSync(join(workdir, 'a.py'), 'price = 20\n');
  await button(page, 'Undo all').click();
  await expect(region(page.getByRole('dialog'), 'Left alone')).toContainText('a.pyIt has changed since');
  await expectAccessible(page);
  await confirm(page, 'Undo 3 changes');
  await expect(diffOf(page, 'a.py').getByRole('status')).toHaveText('It has changed since the run left it.');
  expect([readdirSync(workdir), read(workdir, 'a.py')]).toEqual([['a.py', 'notes.txt', 'old.txt'], 'price = 20\n']);

  await page.reload();
  await expect(page.getByText('3 undone')).toBeVisible();
  await button(page, 'Redo all').click();
  await expect(button(page.getByRole('dialog'), 'Redo 3 changes')).toBeEnabled();
  expect(await app.cli(['runs', 'undo', id, 'notes.txt', '--redo'], { cwd: workdir })).toMatchObject({ exit: 0 });
  await confirm(page, 'Redo 2 changes');
  expect(readdirSync(workdir)).toEqual(['a.py', 'b.png', 'out']);
});

test('a large file is said to have no undo, and any of a thousand changes can be reached', async ({ app }) => {
  await bindCheckout(
    app,
    program(
      'fill',
      `await bash('rm notes.txt old.txt; echo 1 > report.md');
  await bash('for n in $(seq 1000 1999); do echo "line $n" > z$n.txt; done');`,
    ),
  );
  const workdir = app.folder('work', { 'film.mov': '', 'notes.txt': 'mine', 'old.txt': 'old' });
  truncateSync(join(workdir, 'film.mov'), 65 * 2 ** 20);
  const page = await app.open();
  const card = await startInChat(page, 'fill', { workdir });
  await expect(card).toContainText('There is no undo for film.mov, which is larger than 64 MiB.');
  await card.getByRole('button', { name: /for this run/i }).click();
  await expect(card).toContainText('Completed');
  await expect(card).toContainText('Deleted notes.txt, old.txt');
  await expect(card).toContainText('report.md');

  await card.getByRole('button', { name: /^1,003 changes in its folder/ }).click();
  await files(page).press('End');
  await expect(diffOf(page, 'z1999.txt').getByText('line 1999')).toBeInViewport();
  expect(await region(page, 'Diffs').getByRole('article').count()).toBeLessThan(30);
  await page.getByRole('searchbox', { name: 'Filter files' }).fill('1500');
  await expect(files(page).getByRole('option')).toHaveCount(1);
  await button(page, 'Undo z1500.txt').click();
  await expect(page.getByText('1 undone')).toBeVisible();
  expect(existsSync(join(workdir, 'z1500.txt'))).toBe(false);
});
