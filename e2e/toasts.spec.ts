import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { goTo, programRow } from './screens';

test('an action with no place of its own for an error shows it in a toast', async ({ app }) => {
  const page = await app.open();
  // A file stands where the copy's folder belongs.
  writeFileSync(join(app.home, 'drafts'), '');
  await goTo(page, 'Programs');
  await programRow(page, 'release_notes').click();
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Edit a copy' }).click();
  await expect(page.getByRole('alert')).toContainText('drafts');
});
