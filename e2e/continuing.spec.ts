import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { GITHUB_TOKEN, startMockGitHub } from '#test/mock-github';
import { startMockProvider } from '#test/mock-provider';
import { code, confirm, openProgram, output, press, retype } from './editor';
import { type App, expect, expectAccessible, test } from './fixtures';
import {
  button,
  graphNode,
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

  await test.step('its code, which has no revision, is ready to be compared', async () => {
    await press(page, 'More actions');
    await page.getByRole('menuitem', { name: 'Compare' }).click();
    await expect(page.getByRole('form', { name: 'New comparison' })).toContainText('1 case × 1 variant');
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
    await expect(pane).toContainText('2 changes in its folder');
  });

  await test.step('a reworded message is shown beside the one that was sent', async () => {
    await tryWith(page, FILE, ANNOUNCE.replace('Released', 'Shipped'));
    await expect(region(held, 'Earlier').getByRole('deletion')).toHaveText(['Released']);
    await expect(region(held, 'Now').getByRole('insertion')).toHaveText(['Shipped']);
    await expect(held.getByRole('button')).toHaveText(['Open the step', 'Allow once', 'Deny']);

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

const dice = (value: string, ...imports: string[]) =>
  [
    'from openprogram.programs.workflow.ask_user import ask_user',
    ...imports,
    `def work(task):\n    return ask_user("Keep " + ${value} + "?")\n`,
  ].join('\n');

const counter = (result: string, imports = '') => `${imports}
/** Counts letters. */
export default async ({ text }: { text: File }) => ${result};
`;

test('code is found wherever it is: in a checkout, a working copy, a copy of a starter, or a new place', async ({
  app,
}) => {
  const checkout = await bindCheckout(app, pythonProgram('dice', dice('open("/dev/urandom", "rb").read(8).hex()')));
  const cwd = app.folder('work', { 'stages.yaml': stages('typo.txt'), 'a.txt': 'four', 'b.txt': 'B', 'c.txt': 'C' });
  const page = await app.open();
  const dialog = page.getByRole('dialog');
  const pane = page.getByRole('complementary', { name: 'Try' });
  async function continueFrom(step: RegExp) {
    await timeline(page).getByRole('option', { name: step }).first().click();
    await press(page, 'Continue from here');
  }

  await test.step('a diverged run is continued from the inbox, once its changed code is authorized', async () => {
    const { json } = await app.cli(['run', 'dice', '--task', 'roll', '--json'], { cwd });
    await app.cli(['runs', 'answer', json.run_id, '"yes"']);
    const widened = dice('task', 'from openprogram.programs.tools.files.write import write');
    writeFileSync(join(checkout, 'dice/steps/work.py'), widened);
    await sidebar(page)
      .getByRole('button', { name: /^Needs you/ })
      .click();
    await press(page, 'Continue with the current code');
    await expect(button(dialog, 'Continue')).toBeDisabled();
    await button(dialog, 'Authorize').click();
    await expect(dialog).toContainText('It can now do more');
    await confirm(page, 'Continue');
    await expect(page.getByRole('main')).toContainText('Keep roll?');
    await press(page, 'Original run');
    await expect(pageHeader(page)).toContainText('Cancelled');
  });

  await test.step('a published program is continued from a step with its working copy', async () => {
    expect(await app.cli(['workflows', 'register', 'stages.yaml'], { cwd })).toMatchObject({ exit: 0 });
    const { json } = await app.cli(['run', 'stages', '--json'], { cwd });
    writeFileSync(join(cwd, 'stages.yaml'), stages('c.txt'));
    await openLatestRun(page, 'stages');
    await continueFrom(/second/);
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

    await graphNode(page, 'first').click();
    await expect(button(page, 'Open the original step')).toBeVisible();
    expect(await app.cli(['runs', 'delete', json.run_id])).toMatchObject({ exit: 0 });
    await expect(page.getByRole('tabpanel')).toContainText('which has since been deleted');
    await expect(button(page, 'Open the original step')).toBeHidden();
  });

  await test.step("a starter's run is saved as a test in a copy, and no other test is replaced unasked", async () => {
    const recording = page.getByRole('textbox', { name: /small\.recording\.yaml$/ });
    async function runAndName() {
      await app.cli(['run', 'disk_usage'], { cwd });
      await openLatestRun(page, 'disk_usage');
      await press(page, 'Save as test');
      await confirm(page, 'Make a copy to edit');
      await dialog.getByLabel('Name', { exact: true }).fill('small');
    }
    await runAndName();
    await confirm(page, 'Save the test');
    await expect(recording).toContainText('a.txt');

    writeFileSync(join(cwd, 'a.csv'), 'id\n2\n');
    await runAndName();
    await expect(dialog.getByRole('alert')).toContainText('is another test');
    await expect(button(dialog, 'Save the test')).toBeDisabled();
    await dialog.getByRole('checkbox', { name: /^Replace/ }).check();
    await confirm(page, 'Save the test');
    await expect(recording).toContainText('a.csv');
  });

  await test.step('that copy is offered for continuing', async () => {
    await page.goBack();
    await continueFrom(/./);
    await dialog.getByRole('checkbox', { name: /^Take the copy/ }).check();
    await expect(region(dialog, 'Code')).toContainText(app.home);
    await confirm(page, 'Cancel');
  });

  const file = 'count.program.ts';
  const folder = app.folder('code', { [file]: counter('(await text.text()).length') });

  await test.step('Try takes the last file, says why broken code cannot run, and asks for a folder in time', async () => {
    await openProgram(page, join(folder, file));
    await press(page, 'Try');
    await pane.locator('input[type=file]').setInputFiles(join(cwd, 'a.txt'));
    await button(pane, 'Run').click();
    await expect(region(pane, 'Result')).toContainText('4');
    await tryWith(page, file, counter('('));
    await expect(pane.getByRole('alert')).toContainText(/cannot be tried yet.*count\.program\.ts:\d/s);
    await tryWith(page, file, counter('(await text.text()).toUpperCase()'));
    await expect(region(pane, 'Result')).toContainText('FOUR');

    await tryWith(
      page,
      file,
      counter('[text.name, await readText("a.txt")]', "import { readText } from 'repertoire/program';"),
    );
    await pane.getByLabel('Working folder').fill(cwd);
    await expectAccessible(page);
    await button(pane, 'Run').click();
    await expect(region(pane, 'Result')).toContainText(/a\.txt.*four/s);
  });

  await test.step('a working folder that has moved is asked for, and a saved test takes the place of the run', async () => {
    renameSync(cwd, `${cwd} 2`);
    await press(page, 'Try');
    await pane.getByLabel('Working folder').fill(`${cwd} 2`);
    await button(pane, 'Run').click();
    await button(pane, 'Save as test').click();
    await expect(region(dialog, 'The file')).toBeVisible();
    await dialog.getByLabel('Name', { exact: true }).press('Enter');
    await expect(page.getByRole('textbox', { name: /recording\.yaml$/ })).toBeVisible();
    await expect(pane).toBeHidden();
  });

  await test.step('so is a program that has moved', async () => {
    async function locate() {
      await dialog.getByLabel('Where is it now?').fill(join(`${folder} 2`, file));
      await confirm(page, 'Use it');
      await expect(dialog).toContainText(`${folder} 2`);
    }
    await openLatestRun(page, 'count');
    renameSync(folder, `${folder} 2`);
    await press(page, 'Save as test');
    await locate();
    await confirm(page, 'Cancel');
    await continueFrom(/./);
    await locate();
    await expect(button(dialog, 'Continue')).toBeEnabled();
  });
});
