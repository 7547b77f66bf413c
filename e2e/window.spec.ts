import type { Page } from '@playwright/test';
import { browserOnly, expect, expectAccessible, test } from './fixtures';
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

test('Back, Forward and a typed address lead to the places that they name', async ({ app }) => {
  const page = await app.open();
  await goTo(page, 'Programs');
  await programRow(page, 'csv_check').click();
  await programRow(page, 'release_notes').click();
  const program = page.url();
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Storage' }).click();
  await expect(page).toHaveURL(/#\/settings\/storage$/);
  await expect(page).toHaveTitle('Settings · Repertoire');

  await page.reload();
  await page.goBack();
  await expect(page.getByRole('region', { name: 'release_notes' })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('list', { name: 'Suggested programs' })).toBeVisible();
  await page.goForward();
  await page.goForward();
  await expect(page.getByRole('tab', { name: 'Storage', selected: true })).toBeVisible();

  await page.goto(program);
  await expect(page.getByRole('region', { name: 'release_notes' })).toBeVisible();
  await page.goto(program.replace(/#.*/, '#/nowhere'));
  await expect(page).toHaveURL(program);
  await page.goto(program.replace(/#.*/, '#/run/missing'));
  await expect(page.getByText('This is no longer here')).toBeVisible();
});

test('the theme is kept with the data, and not by the browser', async ({ app }) => {
  const page = await app.open();
  await command(page, 'Use the dark theme');
  await command(page, 'Refresh programs');
  await expect(page.getByText('Programs are up to date.')).toBeVisible();
  await app.quit();
  await expect((await app.open()).locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('without its host the window says so plainly, keeps what is typed, and comes back', async ({ app }) => {
  browserOnly();
  const page = await app.open();
  await goTo(page, 'Programs');
  await programRow(page, 'csv_check').click();
  await page.getByRole('tab', { name: 'Sandbox' }).click();
  await page.getByRole('button', { name: 'Add a profile' }).click();

  const restart = await app.loseHost();
  await expect(page.getByText('Not connected to Repertoire.')).toBeVisible();
  await page.getByRole('textbox', { name: 'Sandbox profile' }).fill('# typed meanwhile');
  await page.getByRole('button', { name: 'Save profile' }).click();
  await expect(page.getByText('Repertoire is not connected. Try again when it is back.')).toBeVisible();

  const second = await restart();
  await expect(page.getByText('Not connected to Repertoire.')).toBeHidden();
  await second.goto(page.url());
  await second.getByRole('tab', { name: 'Sandbox' }).click();
  await expect(second.getByRole('textbox', { name: 'Sandbox profile' })).toHaveValue('# typed meanwhile');
});

test('in a narrow window the sidebar folds, and opens over the page', async ({ app }) => {
  const page = await app.open();
  await command(page, 'csv_check');
  await expect(page.getByRole('form', { name: 'Run csv_check' })).toBeVisible();
  await page.setViewportSize({ width: 760, height: 600 });
  await expect(page.getByRole('region', { name: 'Chats' })).toBeHidden();
  expect((await sidebar(page).boundingBox()).width).toBeLessThan(60);
  await goTo(page, 'Runs');

  await goTo(page, 'Show chats and favorites');
  await expectAccessible(page);
  await goTo(page, 'csv_check');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('form', { name: 'Run csv_check' })).toBeVisible();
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
