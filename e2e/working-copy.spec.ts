import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { append, code, confirm, fileRow, openProgram, output, press, template } from './editor';
import { browserOnly, expect, expectAccessible, test } from './fixtures';
import { goTo } from './screens';

test('unsaved text survives a second tab, a lost host, a reload and a moved folder', async ({ app }) => {
  browserOnly();
  const path = await template(app, 'digest', 'oaf');
  const tests = 'digest.test.yaml';
  const page = await app.open();
  await openProgram(page, path);
  await append(page, tests, '# one\n');

  await test.step('a second tab shows it, and tests it whole', async () => {
    const second = await page.context().newPage();
    await second.goto(page.url());
    await expect(code(second, tests)).toContainText('# one');
    await append(page, tests, '# two\n');
    await expect(code(second, tests)).toContainText('# two');
    await press(second, 'Test');
    await expect(output(page)).toContainText('The tests passed.');
    expect(readFileSync(path.replace('.oaf', '.test.yaml'), 'utf8')).toContain('# one\n# two\n');
    await second.close();
  });

  await test.step('the verdict ends with the next edit, saved or not', async () => {
    await append(page, tests, '# three\n');
    await expect(output(page)).toHaveText('The files have changed since they were tested.');
    await press(page, 'Save');
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();
    await expect(output(page)).toHaveText('The files have changed since they were tested.');
  });

  await test.step('what is typed while the host is down reaches the next one', async () => {
    const other = await page.context().newPage();
    let isAsleep = false;
    await other.routeWebSocket(/rpc/, (socket) => (isAsleep ? socket.close() : socket.connectToServer()));
    await other.goto(page.url());
    await expect(code(other, tests)).toContainText('# three');
    const restart = await app.loseHost();
    await append(page, tests, '# four\n');
    await expect(code(other, tests)).toContainText('# four');
    await append(other, tests, '# five\n');
    await expect(code(page, tests)).toContainText(/# four.*# five/);

    // A browser slows the timers of a tab in the background, so that one reconnects late.
    isAsleep = true;
    const second = await restart();
    await second.goto(page.url());
    await expect(code(second, tests)).toContainText(/# four.*# five/);
    await append(second, tests, '# six\n');
    await expect(code(page, tests)).toContainText('# six');
    isAsleep = false;
    await expect(code(other, tests)).toContainText('# six');
    for (const tab of [second, other]) await tab.close();
    await page.reload();
    await expect(code(page, tests)).toContainText(/# four.*# five.*# six/);
  });

  await test.step('it follows the folder', async () => {
    const moved = join(app.folder('elsewhere'), 'moved');
    renameSync(app.folder('my 仕事'), moved);
    await expect(page.getByRole('region', { name: tests })).toContainText('# four');
    await expectAccessible(page);
    await goTo(page, 'Author');
    await press(page, 'Show');
    await press(page, 'Locate…');
    await page.getByLabel('Folder or file').fill(join(moved, 'digest.oaf'));
    await confirm(page, 'Open');
    await expect(fileRow(page, tests)).toHaveAccessibleName(/Unsaved/);

    renameSync(moved, `${moved} again`);
    await openProgram(page, join(`${moved} again`, 'digest.oaf'));
    await press(page, 'Bring it here');
    await press(page, 'Save');
    await expect.poll(() => readFileSync(join(`${moved} again`, tests), 'utf8')).toContain('# four');
  });
});

test('a publish goes on through a reload, and what is named after a restore is what Use runs', async ({ app }) => {
  const path = await template(app, 'notes', 'python');
  const first = (await app.cli(['workflows', 'publish', path, '--json'])).json.revision.slice(0, 7);
  const page = await app.open();
  await openProgram(page, path);
  await append(page, 'tests/test_workflow.py', '\ndef test_slowly():\n    __import__("time").sleep(2)\n');
  await press(page, 'Publish');
  await expect(page.getByRole('dialog')).toContainText('+def test_slowly():');
  await confirm(page, 'Replace');
  await expect(page.getByRole('list', { name: 'Stages' })).toBeVisible();
  await page.reload();
  await expect(output(page)).toContainText('Published notes at');

  await press(page, 'More actions');
  await page.getByRole('menuitem', { name: 'Revisions' }).click();
  await press(page, 'Restore');
  await page
    .getByRole('dialog', { name: `Restore ${first}?` })
    .getByRole('button', { name: 'Restore' })
    .click();
  await expect(page.getByRole('dialog')).toContainText('Published notes at');
  await confirm(page, 'Close');
  const latest = (await app.cli(['workflows', 'show', 'notes', '--json'])).json.revision.slice(0, 7);
  await expect(page.getByRole('main')).toContainText(`Behind ${latest}`);
  await expect(output(page)).toContainText(`${latest} has since replaced it`);
  await expect(output(page).getByRole('button', { name: 'Use' })).toBeHidden();
  await press(page, 'Update');
  await expect(page.getByRole('main')).toContainText(`Published ${latest}`);
  await expect(code(page, 'tests/test_workflow.py')).not.toContainText('test_slowly');
});

test('a revoked revision leads to its page, and never to the starter that has its name back', async ({ app }) => {
  const path = await template(app, 'csv_check', 'python');
  await app.cli(['workflows', 'publish', path]);
  await app.cli(['sources', 'revoke', 'csv_check']);
  const page = await app.open();
  await openProgram(page, path);
  await press(page, 'More actions');
  await page.getByRole('menuitem', { name: 'Use the published revision' }).click();
  await expect(page.getByRole('main')).toContainText('Its authorization was revoked.');
});
