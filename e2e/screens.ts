import { execFileSync } from 'node:child_process';
import type { Locator, Page } from '@playwright/test';
import { stringify } from 'yaml';
import { type App, expect } from './fixtures';

/** A workflow that answers with the input that it was given, under `received`. */
export function echoWorkflow(name: string, inputs: object = { type: 'object', properties: {} }, steps: object[] = []) {
  const definition = {
    apiVersion: 'colossus.dev/v1alpha1',
    kind: 'Workflow',
    metadata: { name, version: '1.0.0', description: `Answers with what ${name} was given` },
    inputs,
    outputs: { type: 'object' },
    capabilities: [],
    maxConcurrency: 1,
    stepBudget: 10,
    steps: [...steps, { id: 'received', type: 'emit', value: { $from: '/inputs' } }],
  };
  return { [`${name}.yaml`]: stringify(definition, { aliasDuplicateObjects: false }) };
}

/** Binds a new checkout from the command line and authorizes what is in it. */
export async function bindCheckout(app: App, files: Record<string, string>) {
  const checkout = app.folder('my flows', files);
  expect(await app.cli(['sources', 'bind', checkout, '--authorize'])).toMatchObject({ exit: 0 });
  return checkout;
}

export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Main' });

export const goTo = (page: Page, name: string) => sidebar(page).getByRole('button', { name, exact: true }).click();

export const programRow = (page: Page, name: string) =>
  page
    .getByRole('listbox', { name: 'Programs' })
    .getByRole('option')
    .filter({ has: page.getByText(name, { exact: true }) });

export const runCard = (page: Page, name: string) => page.getByRole('article', { name: `Run of ${name}` });

/** Opens a program's form from the chat box. */
export async function openForm(page: Page, name: string) {
  const form = page.getByRole('form', { name: `Run ${name}` });
  // One that was just submitted stays until its run has started, and would be taken for the new one.
  await expect(form.locator('[type=submit][aria-disabled]')).toHaveCount(0);
  await page.getByRole('textbox', { name: 'Message' }).fill(`/${name}`);
  await programRow(page, name).click();
  await expect(form).toBeVisible();
  return form;
}

/** Composes text as an input method does, and confirms it with the Enter that the browser then reports. */
export async function composeAndConfirm(field: Locator, text: string) {
  await field.focus();
  const session = await field.page().context().newCDPSession(field.page());
  await session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await session.send('Input.insertText', { text });
  await session.detach();
  await expect(field).toHaveValue(text);
}

export function git(cwd: string, ...args: string[]) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'tag.gpgsign=false'];
  execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd, stdio: 'pipe' });
}
