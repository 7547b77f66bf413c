import { GITHUB_TOKEN, startMockGitHub } from '#test/mock-github';
import { startMockProvider } from '#test/mock-provider';
import { TRIAGE_PROGRAM } from '#test/triage-program';
import { append, code, confirm, output, press, rewrite } from './editor';
import { expect, expectAccessible, test } from './fixtures';
import { button, region, timeline } from './run-screens';
import { goTo, runCard } from './screens';

const TRIAGE_TEST = `import { expect, mock, test } from 'repertoire/test';
import triage from './triage.program';

test('changes nothing without approval', async () => {
  mock.connection('github').fetch('GET /repos/acme/site/issues', [{ number: 1, title: 'It crashes' }]);
  mock.llm('bug');
  mock.approve(false);
  expect(await triage({ repo: 'acme/site' })).toBe('Nothing changed.');
});
`;

const LABELS = ['bug', 'question', 'bug'];

/** Answers no request until one has come for each issue, so calls that took turns would never end. */
function holdingModel() {
  let release = () => {};
  const allArrived = new Promise<void>((resolve) => (release = resolve));
  let arrived = 0;
  return startMockProvider(async ({ raw }) => {
    if (++arrived === LABELS.length) release();
    await allArrived;
    return JSON.stringify({ choice: LABELS[Number(/Issue (\d)/.exec(raw)[1]) - 1] });
  });
}

test('a TypeScript program is written, tested, published and run, with its model calls overlapping', async ({
  app,
}) => {
  const [github, model] = await Promise.all([startMockGitHub(), holdingModel()]);
  const env = { ...model.env(), GITHUB_TOKEN };
  const added = await app.cli(['connections', 'add', 'github', '--url', github.url, '--secret-env', 'GITHUB_TOKEN'], {
    env,
  });
  expect(added).toMatchObject({ exit: 0 });
  const page = await app.open(env);
  const editor = code(page, 'triage.program.ts');
  const problems = page.getByRole('list', { name: 'Problems' });

  await test.step('a new program is TypeScript', async () => {
    await goTo(page, 'Author');
    await page.getByRole('button', { name: /^New program/ }).click();
    await expect(page.getByRole('radio').first()).toHaveAccessibleName('TypeScript');
    await page.getByLabel('Name', { exact: true }).fill('triage');
    await confirm(page, 'Create');
    await expect(editor.locator('.tok-keyword').first()).toHaveText('import');
    await rewrite(page, 'triage.test.ts', TRIAGE_TEST);
  });

  await test.step('completion explains a function and imports it', async () => {
    await rewrite(page, 'triage.program.ts', TRIAGE_PROGRAM.replace('approve, ', ''));
    await problems.getByRole('button', { name: /approve is not a global/ }).click();
    for (const _ of 'appr') await page.keyboard.press('ArrowRight');
    for (const _ of 'ove') await page.keyboard.press('Delete');
    await page.keyboard.type('o');
    const option = page.getByRole('option', { name: /^approve\s*repertoire\/program/ });
    await expect(page.getByRole('tooltip')).toContainText(/approve\(question: string.*Asks the user/);
    await option.click();
    await expect(editor).toContainText("import { approve, connection, llm } from 'repertoire/program';");
    await expect(page.getByText('No problems.')).toBeVisible();
    await editor.getByText('repo', { exact: true }).first().hover();
    await expect(page.getByRole('tooltip')).toContainText(/repo: string.*Owner and name/);
  });

  await test.step('a type error is a warning, and does not stop the tests', async () => {
    await append(page, 'triage.test.ts', "const count: number = 'three';\n");
    await expect(problems.getByRole('listitem')).toHaveText(/Type 'string' is not assignable.*triage.test.ts:10:7/);
    await expect(problems.getByRole('img')).toHaveAccessibleName('Warning');
    await expectAccessible(page);
    await press(page, 'Test');
    await expect(page.getByRole('log')).toContainText('1 passed');
    await press(page, 'Publish');
    await expect(output(page)).toContainText('Published triage at');
  });

  await test.step('its form comes from its types, and it labels the issues', async () => {
    await press(page, 'Use');
    const form = page.getByRole('form', { name: 'Run triage' });
    await expect(form.getByLabel('Repo')).toHaveAccessibleDescription('Owner and name, such as acme/site');
    await expect(form.getByLabel('Limit')).toHaveValue('20');
    await form.getByLabel('Repo').fill('acme/site');
    await form.getByLabel('Limit').fill(String(LABELS.length));
    await button(form, 'Run').click();

    const card = runCard(page, 'triage');
    await button(region(card, 'Read from github'), 'Allow for this run').click();
    await expect(region(card, 'Approval needed')).toContainText('Apply these labels?');
    expect(github.changes()).toEqual([]);
    await button(card, 'Approve').click();
    await expect(card).toContainText(/POST .*\/issues\/1\/labels/);
    await button(card, 'Allow for this run').click();
    await expect(card.getByRole('status').first()).toHaveText(/Completed/);
    expect(github.issues.flatMap(({ labels }) => labels.map(({ name }) => name))).toEqual(LABELS);
    expect(model.requests).toHaveLength(LABELS.length);

    await button(card, 'Open the run').click();
    await expect(timeline(page).getByRole('img', { name: 'At the same time' })).toHaveCount(LABELS.length);
  });
  await Promise.all([github.close(), model.close()]);
});
