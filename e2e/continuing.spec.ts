import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { GITHUB_TOKEN, startMockGitHub } from '#test/mock-github';
import { startMockProvider } from '#test/mock-provider';
import { code, confirm, openProgram, output, press, retype } from './editor';
import { type App, expect, expectAccessible, test } from './fixtures';
import {
  button,
  graphNode,
  listRuns,
  openLatestRun,
  pageHeader,
  pythonProgram,
  region,
  startInChat,
  timeline,
} from './run-screens';
import { bindCheckout, runCard, sidebar } from './screens';

const FILE = 'announce.program.ts';

const ANNOUNCE = `import { connection, llm, write } from 'repertoire/program';

/** Announces a release. */
export default async function ({ version }: { version: string }) {
  const notes = await llm(\`Write the notes of release \${version}.\`);
  const headline = await llm(\`Give these notes a headline: \${notes}\`);
  await write('NOTES.md', \`\${notes}\\n\`);
  await write('CHANGELOG.md', \`\${version}: \${headline}\\n\`, { mode: 'append' });
  const body = JSON.stringify({ body: \`Released today: \${headline}\` });
  await connection('github').fetch('/repos/acme/site/issues/1/comments', { method: 'POST', body });
  return headline.toUpperCase();
}
`;

const WITH_A_TYPO = ANNOUNCE.replace('toUpperCase', 'toUppercase');

/** The app, with a model that has a price and a connection to GitHub. */
async function openConnected(app: App) {
  const github = await startMockGitHub();
  const model = await startMockProvider(({ raw }) => ({
    text: raw.includes('headline') ? 'Faster search' : 'Search is faster.',
    usage: { input: 20_000, output: 5_000 },
  }));
  const env = { ...model.env('openai'), GITHUB_TOKEN };
  await app.cli(['connections', 'add', 'github', '--url', github.url, '--secret-env', 'GITHUB_TOKEN'], { env });
  return {
    page: await app.open(env),
    github,
    counts: () => ({ modelRequests: model.requests.length, comments: github.comments.length }),
    close: () => Promise.all([github.close(), model.close()]),
  };
}

async function allowWritesAndTheComment(run: Locator) {
  await button(region(run, 'Write NOTES.md'), 'Allow for this run').click();
  await button(run.getByRole('region', { name: /github/ }), 'Allow for this run').click();
}

async function tryWith(page: Page, file: string, text: string) {
  await code(page, file).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
  await page.keyboard.press('ControlOrMeta+Enter');
}

const statusOf = (scope: Locator) => scope.getByRole('status').first();

const reusedMarks = (page: Page) => timeline(page).getByRole('img', { name: 'Reused' });

test('a run that fails at its last step is fixed, continued, saved as a test and undone', async ({ app }) => {
  const checkout = await bindCheckout(app, { [FILE]: WITH_A_TYPO });
  const workdir = app.folder('site', { 'CHANGELOG.md': '1.0: First\n' });
  const changelog = () => readFileSync(join(workdir, 'CHANGELOG.md'), 'utf8');
  const { page, counts, close } = await openConnected(app);
  const dialog = page.getByRole('dialog');
  const cards = runCard(page, 'announce');
  const paidOnce = { modelRequests: 2, comments: 1 };

  await test.step('it fails after every request and effect', async () => {
    await allowWritesAndTheComment(await startInChat(page, 'announce', { task: '1.1', workdir }));
    await expect(cards.getByRole('alert')).toContainText('not a function');
    expect(counts()).toEqual(paidOnce);
  });

  await test.step('it is fixed in the editor, since the same code would fail again', async () => {
    await button(cards, 'Continue with the current code').click();
    await expect(dialog).toContainText('The code has not changed');
    await expect(region(dialog, 'New work')).toContainText('the run will fail');
    await button(dialog, 'Fix in the editor').click();
    await expect(page.getByRole('complementary', { name: 'Try' })).toContainText('not a function');
    await press(page, 'Show the files');
    await retype(page, FILE, ANNOUNCE);
    await button(sidebar(page), 'announce').click();
  });

  await test.step('it is continued, and nothing is paid for or done twice', async () => {
    await button(cards, 'Continue with the current code').click();
    await button(dialog, 'Save them').click();
    await expect(region(dialog, 'Code')).toContainText('Changed since the run');
    await expect(region(dialog, '5 steps reused')).toContainText('Saves $0.20');
    await expect(region(dialog, 'New work')).toContainText('The run will complete');
    await expectAccessible(page);
    await confirm(page, 'Continue');
    await expect(region(cards.nth(1), 'Result')).toContainText('FASTER SEARCH');
    await expect(cards.nth(1)).toContainText('5 steps reused · $0.20 saved');
    await expect(button(page, 'Continue with the current code')).toBeHidden();
    expect(counts()).toEqual(paidOnce);
    expect(changelog()).toBe('1.0: First\n1.1: Faster search\n');
  });

  await test.step('its steps are marked, and it leads to the original and back', async () => {
    await button(cards.nth(1), 'Open the run').click();
    await expect(reusedMarks(page)).toHaveCount(5);
    await reusedMarks(page).first().click();
    await expect(page.getByRole('tabpanel')).toContainText('not performed again, which saved $0.10');
    await expectAccessible(page);
    await page.getByRole('tab', { name: 'Overview' }).click();
    await press(page, 'Original run');
    await expect(pageHeader(page)).toContainText('Failed');
    await region(page, 'Continued as').getByRole('button').click();
    await expect(pageHeader(page)).toContainText('Completed');
  });
  const continued = page.url();

  await test.step('it is shown as a test before it is saved, and passes offline', async () => {
    await press(page, 'Save as test');
    await expect(region(dialog, 'The file')).toContainText('Write the notes of release 1.1.');
    await dialog.getByLabel('Name').fill('minor');
    await expect(dialog).toContainText(join(checkout, 'announce.minor.recording.yaml'));
    await expectAccessible(page);
    expect(readdirSync(checkout)).toEqual([FILE]);
    await confirm(page, 'Save the test');
    await expect(code(page, 'announce.minor.recording.yaml')).toContainText('Write the notes of release 1.1.');
    await press(page, 'Test');
    await expect(output(page)).toContainText('The tests passed.');
  });

  await test.step('the test catches a changed prompt, and is recorded again with no effect', async () => {
    await retype(page, FILE, ANNOUNCE.replace('Write the notes', 'Draft the notes'));
    await press(page, 'Test');
    const failure = region(page, 'announce.minor.recording.yaml');
    await expect(failure).toContainText(/-.*Write the notes of release 1\.1\..*\+.*Draft the notes of release 1\.1\./);
    await expectAccessible(page);
    expect(counts()).toEqual(paidOnce);
    await press(page, 'Record again…');
    await confirm(page, 'Record again');
    await expect(output(page)).toContainText(/The tests passed.*\+.*Draft the notes/s);
    expect(counts()).toEqual({ modelRequests: 3, comments: 1 });
  });

  await test.step('its files are put back', async () => {
    await page.goto(continued);
    await page.getByRole('tab', { name: /^Changes/ }).click();
    await press(page, 'Undo all');
    await dialog.getByRole('button', { name: /^Undo/ }).click();
    await expect.poll(changelog).toBe('1.0: First\n');
    await expect.poll(() => existsSync(join(workdir, 'NOTES.md'))).toBe(false);
  });
  await close();
});

test('Try runs what is typed beside the code, pays only for what is new, and holds a reworded message', async ({
  app,
}) => {
  const path = join(app.folder('my 仕事', { [FILE]: ANNOUNCE }), FILE);
  const { page, github, counts, close } = await openConnected(app);
  const pane = page.getByRole('complementary', { name: 'Try' });
  const held = pane.getByRole('region', { name: /^Held back/ });
  await openProgram(page, path);

  await test.step('the first try asks for input, and for consent', async () => {
    await press(page, 'Try');
    await pane.getByLabel('Version').fill('1.1');
    await pane.getByLabel('Working folder').fill(app.folder('site'));
    await page.keyboard.press('ControlOrMeta+Enter');
    await allowWritesAndTheComment(pane);
    await expect(region(pane, 'Result')).toContainText('FASTER SEARCH');
  });

  await test.step('changing the last line costs nothing', async () => {
    const edited = ANNOUNCE.replace('toUpperCase', 'toLowerCase');
    await tryWith(page, FILE, edited);
    await expect(region(pane, 'Result')).toContainText('faster search');
    await expect(reusedMarks(page)).toHaveCount(5);
    expect(readFileSync(path, 'utf8')).toBe(edited);
    expect(counts()).toEqual({ modelRequests: 2, comments: 1 });
    await page.reload();
    await expect(pane).toContainText('$0.20 saved');
    await expectAccessible(page);
  });

  await test.step('a reworded message is shown beside the one that was sent', async () => {
    await tryWith(page, FILE, ANNOUNCE.replace('Released', 'Shipped'));
    await expect(region(held, 'Earlier').getByRole('deletion')).toHaveText(['Released']);
    await expect(region(held, 'Now').getByRole('insertion')).toHaveText(['Shipped']);
    await expect(held.getByRole('button')).toHaveText(['Open the step', 'Allow once', 'Deny']);
    await expectAccessible(page);

    await tryWith(page, FILE, ANNOUNCE.replace('Released', 'Out'));
    await button(pane, 'Cancel it and try').click();
    await expect(region(held, 'Now').getByRole('insertion')).toHaveText(['Out']);
    await button(held, 'Allow once').click();
    await expect(statusOf(pane)).toHaveText('Completed');
    expect(github.comments.map(({ body }) => body)).toEqual([
      'Released today: Faster search',
      'Out today: Faster search',
    ]);
  });

  await test.step('a changed write is shown beside the one that was made, and can be denied', async () => {
    await tryWith(page, FILE, ANNOUNCE.replace("'NOTES.md', `", "'NOTES.md', `Notes: "));
    await expect(region(held, 'Now').getByRole('insertion')).toHaveText([/Notes:/]);
    await expect(region(held, 'What it will do')).toContainText('+Notes: Search is faster.');
    await expectAccessible(page);
    await button(held, 'Deny').click();
    await expect(statusOf(pane)).toHaveText('Failed');
  });

  await test.step('code that takes other input asks for it, and reuse can be left out', async () => {
    await tryWith(page, FILE, ANNOUNCE.replace('{ version: string }', '{ version: string; team: string }'));
    await expect(pane.getByLabel('Version')).toHaveValue('1.1');
    await pane.getByLabel('Team').fill('web');
    await pane.getByRole('checkbox', { name: /^Reuse/ }).uncheck();
    await button(pane, 'Run').click();
    await expect(button(pane, 'Allow for this run')).toBeVisible();
    expect(counts()).toEqual({ modelRequests: 4, comments: 2 });
  });
  await close();
});

test('a diverged run is continued from the inbox, once its changed code is authorized', async ({ app }) => {
  const source = (value: string, ...more: string[]) =>
    [
      'from openprogram.programs.workflow.ask_user import ask_user',
      ...more,
      `def work(task):\n    return ask_user("Keep " + ${value} + "?")\n`,
    ].join('\n');
  const checkout = await bindCheckout(app, pythonProgram('dice', source('open("/dev/urandom", "rb").read(8).hex()')));
  const { json } = await app.cli(['run', 'dice', '--task', 'roll', '--json'], { cwd: app.folder('work') });
  await app.cli(['runs', 'answer', json.run_id, '"yes"']);
  const widened = source('task', 'from openprogram.programs.tools.files.write import write');
  writeFileSync(join(checkout, 'dice/steps/work.py'), widened);

  const page = await app.open();
  const dialog = page.getByRole('dialog');
  await sidebar(page)
    .getByRole('button', { name: /^Needs you/ })
    .click();
  await press(page, 'Continue with the current code');
  await expect(button(dialog, 'Continue')).toBeDisabled();
  await button(dialog, 'Authorize').click();
  await expect(dialog).toContainText('It can now do more');
  await confirm(page, 'Continue');
  await expect(page.getByRole('main')).toContainText('Keep roll?');
  expect((await listRuns(app)).map(({ status }) => status)).toEqual(['waiting', 'cancelled']);
});

const stages = (last: string) => `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata: { name: stages, version: 1.0.0, description: Reads two files }
inputs: { type: object, properties: {} }
outputs: { type: object }
capabilities: [filesystem.read]
maxConcurrency: 1
stepBudget: 10
steps:
  - { id: first, type: tool, tool: filesystem.read, arguments: { path: a.txt } }
  - { id: second, type: tool, tool: filesystem.read, arguments: { path: b.txt } }
  - { id: last, type: tool, tool: filesystem.read, arguments: { path: ${last} } }
`;

test("a published program's run is continued from a step with its working copy, and its graph is marked", async ({
  app,
}) => {
  const cwd = app.folder('work', { 'stages.yaml': stages('typo.txt'), 'a.txt': 'A', 'b.txt': 'B', 'c.txt': 'C' });
  expect(await app.cli(['workflows', 'register', 'stages.yaml'], { cwd })).toMatchObject({ exit: 0 });
  await app.cli(['run', 'stages'], { cwd });
  writeFileSync(join(cwd, 'stages.yaml'), stages('c.txt'));

  const page = await app.open();
  const dialog = page.getByRole('dialog');
  await openLatestRun(page, 'stages');
  await timeline(page)
    .getByRole('option', { name: /second/ })
    .click();
  await press(page, 'Continue from here');
  await expect(region(dialog, 'Code')).toContainText(/published revision.*Not changed/);
  await dialog.getByRole('checkbox', { name: /^Take the working copy/ }).check();
  await expect(region(dialog, 'Code')).toContainText(/The working copy.*Changed/);
  await expect(region(dialog, '1 step reused')).toContainText('first');
  await expect(region(dialog, 'New work begins with')).toContainText('second');
  await confirm(page, 'Continue');
  await expect(pageHeader(page)).toContainText('Completed');
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(graphNode(page, 'first')).toHaveAccessibleName(/Reused/);
  await expect(graphNode(page, 'second')).toHaveAccessibleName(/Completed/);
});

test("a starter's run is saved as a test in a copy, and no other test is replaced unasked", async ({ app }) => {
  const cwd = app.folder('work', { 'a.csv': 'id\n1\n' });
  await app.cli(['run', 'disk_usage'], { cwd });
  writeFileSync(join(cwd, 'b.csv'), 'id\n2\n');
  const page = await app.open();
  const dialog = page.getByRole('dialog');
  async function nameLatestRun() {
    await openLatestRun(page, 'disk_usage');
    await press(page, 'Save as test');
    await confirm(page, 'Make a copy to edit');
    await dialog.getByLabel('Name', { exact: true }).fill('small');
  }
  await nameLatestRun();
  await confirm(page, 'Save the test');
  await expect(page.getByRole('textbox', { name: /small\.recording\.yaml$/ })).toContainText('a.csv');

  await app.cli(['run', 'disk_usage'], { cwd });
  await nameLatestRun();
  await expect(dialog.getByRole('alert')).toContainText('is another test');
  await expect(button(dialog, 'Save the test')).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByRole('checkbox', { name: /^Replace/ }).check();
  await confirm(page, 'Save the test');
  await expect(page.getByRole('textbox', { name: /small\.recording\.yaml$/ })).toContainText('b.csv');
});

test('Try takes the last file, says why broken code cannot run, and asks for a folder once one is needed', async ({
  app,
}) => {
  const counts = (result: string, imports = '') => `${imports}
/** Counts letters. */
export default async ({ text }: { text: File }) => ${result};
`;
  const file = 'count.program.ts';
  const folder = app.folder('work', { [file]: counts('(await text.text()).length'), 'a.txt': 'four' });
  const page = await app.open();
  const pane = page.getByRole('complementary', { name: 'Try' });
  await openProgram(page, join(folder, file));
  await press(page, 'Try');
  await pane.locator('input[type=file]').setInputFiles(join(folder, 'a.txt'));
  await button(pane, 'Run').click();
  await expect(region(pane, 'Result')).toContainText('4');

  await tryWith(page, file, counts('('));
  await expect(pane.getByRole('alert')).toContainText(/cannot be tried yet.*count\.program\.ts:\d/s);
  await expectAccessible(page);
  await tryWith(page, file, counts('(await text.text()).toUpperCase()'));
  await expect(region(pane, 'Result')).toContainText('FOUR');

  await tryWith(
    page,
    file,
    counts('[text.name, await readText("a.txt")]', "import { readText } from 'repertoire/program';"),
  );
  await pane.getByLabel('Working folder').fill(folder);
  await expectAccessible(page);
  await button(pane, 'Run').click();
  await expect(region(pane, 'Result')).toContainText(/a\.txt.*four/s);
});
