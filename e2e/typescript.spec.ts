import { GITHUB_TOKEN, startMockGitHub } from '#test/mock-github';
import { startMockProvider } from '#test/mock-provider';
import { npmPackage, projectFiles } from '#test/mock-registry';
import { TRIAGE_PROGRAM } from '#test/triage-program';
import { append, code, confirm, output, press, retype } from './editor';
import { expect, expectAccessible, test } from './fixtures';
import { button, region, startInChat, timeline } from './run-screens';
import { goTo, openForm, runCard } from './screens';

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
    await retype(page, 'triage.test.ts', TRIAGE_TEST);
  });

  await test.step('completion explains a function and imports it', async () => {
    await retype(page, 'triage.program.ts', TRIAGE_PROGRAM.replace('approve, ', ''));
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

  await test.step('a helper file is offered before anything imports it', async () => {
    await press(page, 'New file');
    await page.getByLabel('Path').fill('lib/sample.ts');
    await confirm(page, 'Create');
    await retype(page, 'lib/sample.ts', "export const SAMPLE_REPO = 'acme/site';\n");
    await press(page, 'Save');
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();
    await append(page, 'triage.test.ts', 'SAMPLE_');
    await page.keyboard.type('R');
    await page.getByRole('option', { name: /^SAMPLE_REPO/ }).click();
    await expect(code(page, 'triage.test.ts')).toContainText("import { SAMPLE_REPO } from './lib/sample';");
  });

  await test.step('a type error is a warning, and does not stop the tests', async () => {
    await append(page, 'triage.test.ts', ";\nconst count: number = 'three';\n");
    await expect(problems.getByRole('listitem')).toHaveText(/Type 'string' is not assignable.*triage.test.ts:12:7/);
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

const PROGRAMS = {
  ...projectFiles([npmPackage('words@1.2.3', { 'index.js': "export default 'Hello';" })]),
  'greet.program.ts': "import word from 'words';\n/** Greets. */\nexport default () => word;\n",
  'busy.program.ts': '/** Never ends. */\nexport default function () {\n  for (;;);\n}\n',
  'half.ts': `export function half(id: bigint) {
  if (id % 2n) throw new RangeError('It is odd.');
  return id / 2n;
}`,
  'plan.program.ts': `import { half } from './half';

interface Input {
  /** @title Ticket */
  id: bigint;
  start: Date;
  note: string | null;
  range: [number, number?];
  target: { kind: 'mail'; to: string } | { kind: 'chat'; room: number };
  teams: Record<string, { members: string[] }>;
  sizes: { small?: number; [name: string]: number | undefined };
}

/** Gives its input back. */
export default function ({ id, start, ...rest }: Input) {
  console.log('Halving', id);
  return \`\${half(id)} \${start.getTime()} \${JSON.stringify(rest)}\`;
}`,
};

test('packages are authorized, and a form of every kind fails a run, then completes one beside a busy loop', async ({
  app,
}) => {
  expect(await app.cli(['sources', 'bind', app.folder('my flows', PROGRAMS)])).toMatchObject({ exit: 0 });
  const page = await app.open();
  await goTo(page, 'Programs');
  await press(page, 'Sources');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: /^Authorize/ }).click();
  await expect(dialog.getByRole('checkbox', { name: /^greet/ })).toHaveAccessibleName(/words@1\.2\.3/);
  await dialog.getByLabel('Select all').check();
  await dialog.getByRole('button', { name: /^Authorize/ }).click();
  await expect(page.getByText('Not authorized')).toHaveCount(0);
  await page.keyboard.press('Escape');
  await goTo(page, 'New chat');

  const form = await openForm(page, 'plan');
  await form.getByLabel('Ticket').fill('18014398509481987');
  await form.getByLabel('Start').fill('2030-03-14T09:30');
  await form.getByLabel('Range 1').fill('1.5');
  await form.getByLabel('Target').selectOption('chat');
  await form.getByLabel('Room').fill('7');
  await button(form, 'Add to Teams').click();
  await form.getByLabel('Name of Teams 1').fill('web');
  await button(form, 'Add to Members').click();
  await form.getByRole('textbox', { name: 'Members 1' }).fill('Ada');
  await button(form, 'Add a field to Sizes').click();
  await page.keyboard.type('small\n');
  await expect(form.getByRole('alert')).toHaveText('"small" is there already.');
  await expectAccessible(page);
  await page.keyboard.type('er\n');
  await expect(form.getByLabel('smaller', { exact: true })).toBeFocused();
  await page.keyboard.type('2');
  await button(form, 'Run').click();
  await expect(page.locator('.bubble')).toContainText(/Ticket18014398509481987.*Sizessmaller: 2/);
  await expect(runCard(page, 'plan').getByRole('alert')).toHaveText(
    /^RangeError: It is odd\.at half \(half\.ts:2:\d+\).*plan\.program\.ts:17:.*Printed outputHalving 18014398509481987n$/s,
  );

  const busy = await startInChat(page, 'busy');
  await expect(busy.getByRole('status').first()).toHaveText(/Running/);
  await button(page, 'Use again').first().click();
  await form.getByLabel('Ticket').fill('18014398509481986');
  await button(form, 'Run').click();
  const start = await page.evaluate(() => new Date('2030-03-14T09:30').getTime());
  const rest = {
    note: null,
    range: [1.5],
    target: { kind: 'chat', room: 7 },
    teams: { web: { members: ['Ada'] } },
    sizes: { smaller: 2 },
  };
  await expect(runCard(page, 'plan').last()).toContainText(`9007199254740993 ${start} ${JSON.stringify(rest)}`);

  await button(busy, 'Cancel').click();
  await expect(busy.getByRole('status').first()).toHaveText(/Cancelled/);
});
