import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from './fixtures';
import { bindCheckout, echoWorkflow, goTo, programRow, runCard, sidebar } from './screens';

async function command(page: Page, text: string) {
  await expect(sidebar(page)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(text);
  await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(text);
  await page.keyboard.press('Enter');
}

test('a program is found, filled in and run with the keyboard alone', async ({ app }) => {
  await bindCheckout(app, echoWorkflow('greet', { type: 'object', properties: { who: { type: 'string' } } }));
  const page = await app.open();
  await command(page, 'greet');
  await expect(page.getByLabel('Who')).toBeFocused();
  await page.keyboard.type('Ada');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(runCard(page, 'greet')).toContainText('Ada');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();

  await command(page, 'Programs');
  await expect(page.getByRole('searchbox', { name: 'Search programs' })).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('option', { selected: true })).toHaveAttribute('aria-posinset', '2');
});

test('the page and the theme outlast a reload, and the address holds no token', async ({ app }) => {
  const page = await app.open();
  await command(page, 'Use the dark theme');
  await goTo(page, 'Programs');
  await programRow(page, 'release_notes').click();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await expect(page.getByRole('region', { name: 'release_notes' })).toBeVisible();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

for (const colorScheme of ['light', 'dark'] as const) {
  test.describe(`${colorScheme}, 900 px wide`, () => {
    test.use({ colorScheme, viewport: { width: 900, height: 640 } });

    test('every screen is accessible and fits', async ({ app }) => {
      const page = await app.open();
      async function check() {
        await expectAccessible(page);
        expect(
          await page.getByRole('main', { includeHidden: true }).evaluate((main) => main.scrollWidth - main.clientWidth),
        ).toBe(0);
      }
      await expect(page.getByRole('list', { name: 'Suggested programs' })).toBeVisible();
      await check();

      await page.keyboard.press('ControlOrMeta+k');
      await check();
      await page.keyboard.press('ControlOrMeta+o');
      await expect(page.getByRole('dialog', { name: 'Sources' })).toBeVisible();
      await check();

      await page.keyboard.press('ControlOrMeta+1');
      await programRow(page, 'release_notes').click();
      await expect(
        page.getByRole('region', { name: 'release_notes' }).getByRole('region', { name: 'README' }),
      ).toBeVisible();
      await check();
      await page.getByRole('tab', { name: 'Source' }).click();
      await expect(page.locator('.tok-keyword').first()).toBeVisible();
      await check();

      await page.getByRole('button', { name: 'Use', exact: true }).click();
      await page.getByRole('button', { name: 'Run', exact: true }).click();
      await check();
    });
  });
}
