import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { standInSsh } from '#test/stand-in-ssh';
import { writeFiles } from '#test/write-files';
import { expect, expectAccessible, test } from './fixtures';
import { bindCheckout, echoWorkflow, git, goTo } from './screens';

test('a clone is cancelled, made, edited and updated past a stale lock', async ({ app }) => {
  const origin = app.folder('shared-flows', echoWorkflow('alpha'));
  const commit = () => [git(origin, 'add', '.'), git(origin, 'commit', '-m', 'Change')];
  git(origin, 'init');
  commit();
  const ssh = standInSsh(app.folder('ssh', { '.keep': '' }));
  const page = await app.open(ssh.env);
  const dialog = page.getByRole('dialog');
  const press = (name: string | RegExp) => dialog.getByRole('button', { name, exact: true }).click();
  async function cancel() {
    await expect.poll(ssh.isWaiting).toBe(true);
    await press('Cancel');
    await expect.poll(ssh.isWaiting).toBe(false);
    ssh.answer();
  }
  await goTo(page, 'Programs');
  await page.getByRole('button', { name: 'Sources' }).click();
  await page.getByLabel('Or a Git URL').fill(ssh.urlOf(origin));
  ssh.hang();
  await press('Clone');
  await cancel();
  await expect.poll(() => readdirSync(join(app.home, 'sources'))).toEqual([]);
  await press('Clone');
  await expect(dialog).toContainText('alpha');
  await press('Close');

  const [{ path }] = (await app.cli(['sources', 'list', '--json'])).json.sources;
  writeFiles(path, { 'notes.txt': 'mine', '.git/index.lock': '' });
  writeFiles(origin, { 'notes.txt': 'theirs\n', 'logo.png': Buffer.from('89504e470d0a1a0a00', 'hex') });
  commit();
  await page.getByRole('button', { name: 'Sources' }).click();
  ssh.hang();
  await press('Check for updates');
  await cancel();
  await press('Check for updates');
  await expect(dialog).toContainText('It replaces 1 file that you edited');
  await expect(dialog).toContainText('logo.png is not text (9 B).');
  await press(/^Update to/);
  await expect(dialog.getByRole('alert')).toContainText('index.lock');
  await expectAccessible(page);
  await press('Remove the lock');
  await expect(dialog.getByRole('alert')).toBeHidden();
  await press(/^Update to/);
  const kept = await dialog.getByText(join(app.home, 'sources', 'kept')).innerText();
  expect([kept, path].map((folder) => readFileSync(join(folder, 'notes.txt'), 'utf8'))).toEqual(['mine', 'theirs\n']);
});

test('Locate refuses a wrong folder, and can be corrected', async ({ app }) => {
  const checkout = await bindCheckout(app, { ...echoWorkflow('alpha'), ...echoWorkflow('beta') });
  renameSync(checkout, `${checkout} moved`);
  const page = await app.open();
  const dialog = page.getByRole('dialog');
  async function locate(folder: string) {
    await dialog.getByLabel(/^Where is/).fill(folder);
    await dialog.getByRole('button', { name: 'Locate', exact: true }).click();
  }
  await goTo(page, 'Programs');
  await page.getByRole('button', { name: 'Sources' }).click();
  await locate(app.folder('photos', { 'cat.txt': '' }));
  await expect(dialog).toContainText('does not look like my flows');
  await locate(app.folder('old copy', echoWorkflow('alpha')));
  await expect(dialog).toContainText('1 program');
  await dialog.getByRole('button', { name: 'Change folder…' }).click();
  await locate(`${checkout} moved`);
  await expect(dialog).toContainText('2 programs');
  await expect(dialog.getByRole('button', { name: /^Authorize/ })).toBeHidden();
});
