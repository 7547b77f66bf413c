import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '#test/cli';
import { expect, expectAccessible, test } from './fixtures';
import { goTo } from './screens';

test('a backup made in Settings restores elsewhere, but not under the open app', async ({ app }) => {
  const folder = app.folder('backups');
  await app.cli(['workflows', 'favorite', 'csv_check']);
  const page = await app.open();
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'General' }).click();
  const section = page.getByRole('region', { name: 'Backup' });

  await section.getByLabel('Folder for the backup').fill(join(folder, 'missing'));
  await section.getByRole('button', { name: 'Back up now' }).click();
  await expect(section.getByRole('alert')).toContainText('There is no folder');
  await section.getByLabel('Folder for the backup').fill(folder);
  await section.getByRole('button', { name: 'Back up now' }).click();
  await expect(section.getByRole('status')).toContainText('without keys');
  await expectAccessible(page);

  const restore = ['backup', 'restore', join(folder, readdirSync(folder)[0]), '--json'];
  expect((await app.cli(restore)).json.code).toBe('in_use');
  const home = app.folder('elsewhere');
  expect((await runCli(restore, { home })).json.ok).toBe(true);
  const { programs } = (await runCli(['workflows', 'list', '--json'], { home })).json;
  expect(programs.filter(({ favorite }) => favorite)).toMatchObject([{ name: 'csv_check' }]);
});
