import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { goTo, programRow } from './screens';

test('an action with no place of its own for an error shows it in a toast, which covers nothing and goes away', async ({
  app,
}) => {
  const page = await app.open();
  await page.clock.install();
  // A file stands where the copy's folder belongs.
  writeFileSync(join(app.home, 'drafts'), '');
  await goTo(page, 'Programs');
  await programRow(page, 'release_notes').click();
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Edit a copy' }).click();
  const toast = page.getByRole('alert');
  await expect(toast).toContainText('drafts');
  const [above, below] = [await page.getByRole('main').boundingBox(), await toast.boundingBox()];
  expect(below.y).toBeGreaterThanOrEqual(above.y + above.height);

  await toast.hover();
  await page.clock.fastForward('01:00');
  await expect(toast).toBeVisible();
  await page.mouse.move(0, 0);
  await page.clock.runFor('01:00');
  await expect(toast).toBeHidden();
});
