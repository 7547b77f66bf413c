import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { type App, expect, test } from '../fixtures';
import { goTo, openForm, programRow, runCard } from '../screens';
import { sampleProject, shoot } from './stage';

const MEGABYTES = {
  'Talks/keynote.mov': 2140,
  'Talks/demo.mov': 860,
  'Backups/atlas-db.zip': 1270,
  'Backups/photos.zip': 415,
  'contract.pdf': 12,
  'slides.pdf': 96,
};

/** Its files are sparse, so they take no room. */
function downloads(app: App) {
  const folder = app.folder('Downloads', Object.fromEntries(Object.keys(MEGABYTES).map((path) => [path, ''])));
  for (const [path, size] of Object.entries(MEGABYTES)) truncateSync(join(folder, path), size * 1e6);
  return folder;
}

test('chat, form and programs', async ({ app }) => {
  const project = sampleProject(app);
  for (const name of ['release_notes', 'link_check', 'support_triage']) await app.cli(['workflows', 'favorite', name]);
  const page = await app.open();

  for (const [name, task] of [
    ['csv_check', 'orders.csv'],
    ['release_notes', 'v1.0..HEAD'],
  ]) {
    await goTo(page, 'New chat');
    const form = await openForm(page, name);
    await form.getByRole('textbox').fill(task);
    await form.getByLabel('Working folder').fill(project);
    await form.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(runCard(page, name)).toContainText('Completed');
  }

  await goTo(page, 'New chat');
  const form = await openForm(page, 'disk_usage');
  await form.getByLabel('Working folder').fill(downloads(app));
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runCard(page, 'disk_usage')).toContainText('Completed');
  await runCard(page, 'disk_usage').hover();
  await page.mouse.wheel(0, -2000);
  await expect(page.getByRole('button', { name: 'Use again' })).toBeInViewport({ ratio: 1 });
  await shoot(app, page, 'chat');

  await goTo(page, 'New chat');
  await (await openForm(page, 'release_notes')).getByRole('button', { name: 'Reuse last input' }).click();
  await expect(page.getByLabel('Working folder')).toHaveValue(project);
  await page.getByLabel('Working folder').fill('~/atlas');
  await page.getByLabel('Working folder').blur();
  await shoot(app, page, 'form');

  await goTo(page, 'Programs');
  await programRow(page, 'link_check').click();
  await expect(page.getByRole('region', { name: 'README' })).toBeVisible();
  await shoot(app, page, 'programs');
});
