import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CHANGE, limitSecondPage, READS, TRIAGE } from '#test/connections/triage';
import { GITHUB_TOKEN, startMockGitHub } from '#test/mock-github';
import { startMockOAuth } from '#test/mock-oauth';
import { confirm } from './editor';
import { browserOnly, expect, expectAccessible, test } from './fixtures';
import { button, region, startInChat } from './run-screens';
import { bindCheckout, goTo, programRow } from './screens';

const row = (page: Page, name: string) => region(page, 'Connections').getByRole('listitem', { name, exact: true });

const field = (page: Page, label: string) => page.getByRole('dialog').getByLabel(label, { exact: true });

async function openConnections(page: Page) {
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Connections' }).click();
}

async function choose(page: Page, name: string, item: string) {
  await button(page, `More for ${name}`).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Collects all that the host says to the window from now on. */
async function overhear(page: Page) {
  const replies: string[] = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => replies.push(String(payload))));
  await page.reload();
  return replies;
}

test('programs that need set-up get their connection, then page through an API and change it after approval', async ({
  app,
}) => {
  browserOnly();
  const github = await startMockGitHub();
  await bindCheckout(app, Object.assign({}, ...Object.values(TRIAGE)));
  const page = await app.open();
  const replies = await overhear(page);
  await goTo(page, 'Programs');
  await expect(programRow(page, 'triage_package')).toContainText('Needs set-up');
  await programRow(page, 'triage-flow').click();
  await page.getByRole('button', { name: 'Add github' }).dblclick();

  const token = field(page, 'Personal access token');
  await expect(token).toBeFocused();
  await token.fill('ghp_mistyped');
  await page.getByText('Name and address').click();
  await expect(field(page, 'Address')).toHaveValue('https://api.github.com');
  await field(page, 'Address').fill(github.url);
  await confirm(page, 'Connect');
  await expect(token).toHaveAccessibleDescription(/refused/);
  await expect(token).toBeFocused();
  await expect(token).toHaveValue('ghp_mistyped');
  await expectAccessible(page);
  await token.fill(GITHUB_TOKEN);
  await button(page, 'Connect').dblclick();
  await expect(page.getByText(/^Saved github.*octocat/)).toBeVisible();
  expect(github.requests.map(({ status }) => status)).toEqual([401, 200]);

  for (const name of Object.keys(TRIAGE)) {
    const requests = limitSecondPage(github);
    await goTo(page, 'New chat');
    const card = await startInChat(page, name, { task: 'Go' });
    await expect(card).toContainText(`GET ${github.url}/repos/acme/site/issues?per_page=2`);
    expect(requests()).toEqual([]);
    await expect(button(card, 'Allow for this run')).toHaveClass(/bg-accent/);
    await button(card, 'Allow for this run').click();
    await expect(region(card, 'Approval needed')).toContainText('Issue 5');
    await button(card, 'Approve').click();
    await expect(card).toContainText(/POST .*\/issues\/5\/labels.*stale/s);
    expect(requests()).toEqual(READS);
    await expect(card).toContainText(/page 3\)? · GET github \/repositories/i);
    await button(card, 'Allow once').click();
    await expect(card.getByRole('status').first()).toHaveText(/Completed/);
    expect(requests()).toEqual([...READS, CHANGE]);
  }

  await test.step('a run whose credential has gone asks for it, and goes on', async () => {
    await goTo(page, 'New chat');
    const card = await startInChat(page, 'triage-flow');
    await expect(region(card, 'Read from github')).toBeVisible();
    rmSync(join(app.home, 'secrets.json'));
    await button(card, 'Allow for this run').click();
    await button(region(card, 'Enter the credential for github'), 'Enter it…').click();
    await token.fill(GITHUB_TOKEN);
    await confirm(page, 'Save');
    await expect(region(card, 'Approval needed')).toBeVisible();
  });

  await openConnections(page);
  await expect(row(page, 'github')).toContainText(/Signed in as octocat.*Last used.*triage_package.*triage-flow/);
  await expectAccessible(page);
  await choose(page, 'github', 'Remove…');
  await expect(page.getByRole('dialog')).toContainText(
    /3 programs will need set-up.*issue_triage.*triage_package.*triage-flow/,
  );
  await confirm(page, 'Remove');
  await expect(row(page, 'github')).toContainText('Needs set-up');
  await button(row(page, 'github'), 'triage-flow').click();
  await expect(page.getByRole('heading', { name: 'triage-flow' })).toBeVisible();

  const kept = JSON.stringify([
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => ({ ...sessionStorage })),
  ]);
  expect(replies.join()).toContain('octocat');
  expect(kept + replies.join()).not.toContain(GITHUB_TOKEN);
  github.close();
});

test('a custom API is added from the keyboard while it is down, then tested, changed and signed in to', async ({
  app,
}) => {
  browserOnly();
  const [api, notes] = await Promise.all([startMockGitHub(), startMockOAuth()]);
  const page = await app.open({ BROWSER: 'true' });
  await page.getByRole('textbox', { name: 'Message' }).press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('jira');
  await page.keyboard.press('Enter');
  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());

  await page.getByRole('button', { name: /^Custom API/ }).press('Enter');
  await field(page, 'Name').fill('My API');
  await field(page, 'Address').fill(`${api.url}/user?key=1`);
  await field(page, 'Authentication').selectOption('Key in a header');
  await field(page, 'Header').fill('Authorization');
  await field(page, 'API key').fill(`token ${GITHUB_TOKEN}`);
  for (const [label, fault, mended] of [
    ['Name', /lowercase/, 'tracker'],
    ['Address', /query/, `${notes.origin}/down`],
  ] as const) {
    await page.keyboard.press('Enter');
    await expect(field(page, label)).toHaveAccessibleDescription(fault);
    await expect(field(page, label)).toBeFocused();
    await field(page, label).fill(mended);
  }
  notes.intercept = ({ path }, response, next) => (path === '/down' ? response.sendStatus(503) : next());
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('503');
  await page.mouse.click(5, 5);
  await expect(field(page, 'Address')).toBeFocused();
  await confirm(page, 'Save anyway');
  await button(row(page, 'tracker'), 'Test').click();
  await expect(row(page, 'tracker')).toContainText(/Failing.*503/);

  await choose(page, 'tracker', 'Change…');
  await expect(field(page, 'API key')).toHaveJSProperty('required', false);
  await field(page, 'Address').fill(`${api.url}/user`);
  await expect(field(page, 'API key')).toHaveJSProperty('required', true);
  await field(page, 'API key').fill(`token ${GITHUB_TOKEN}`);
  await confirm(page, 'Save');
  for (const tab of [page, otherTab]) await expect(row(tab, 'tracker')).toContainText(`Ready${api.url}/user`);

  api.token = 'ghp_rotated';
  await choose(page, 'tracker', 'Replace the credential…');
  await field(page, 'API key').fill('token ghp_rotated');
  await confirm(page, 'Save');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(button(page, 'More for tracker')).toBeFocused();
  expect(api.requests.map(({ status }) => status)).toEqual([200, 200]);

  await choose(page, 'tracker', 'Change…');
  await field(page, 'Address').fill(notes.api);
  await field(page, 'Authentication').selectOption('oauth');
  await confirm(page, 'Save');
  await fetch(await notes.agree((await row(page, 'tracker').getByRole('link').getAttribute('href')) as string));
  await expect(row(otherTab, 'tracker')).toContainText('Ready');
  await choose(page, 'tracker', 'Sign out');
  await expect(button(row(page, 'tracker'), 'Sign in')).toBeVisible();
  await expectAccessible(page);
  for (const service of [api, notes]) service.close();
});
