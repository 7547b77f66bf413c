import { once } from 'node:events';
import { expect, expectAccessible, test } from '../../e2e/fixtures';
import { button, openLatestRun, pythonProgram, region, startInChat } from '../../e2e/run-screens';
import { bindCheckout, goTo } from '../../e2e/screens';
import { startTemporal } from '../../scripts/temporal-server.mjs';
import { spawnCli } from '../cli';

const PROGRAM = pythonProgram(
  'greeter',
  `from openprogram.programs.tools.files.write import write
from openprogram.programs.workflow.ask_user import approve

def work(task):
    write("greeting.txt", task + "\\n")
    return "Sent" if approve("Send the greeting?") else "Kept"
`,
);

let temporal: Awaited<ReturnType<typeof startTemporal>>;
let worker: ReturnType<typeof spawnCli> | undefined;
test.beforeAll(async () => {
  temporal = await startTemporal();
});
test.afterAll(async () => {
  worker?.kill('SIGKILL');
  await temporal.kill();
});

test('a run that is sent to Temporal shows in the chat, run view and inbox, and outlives the app', async ({ app }) => {
  await bindCheckout(app, PROGRAM);
  const workdir = app.folder('on the worker');
  let page = await app.open();

  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Engine' }).click();
  await button(page, 'Connect…').click();
  const dialog = page.getByRole('dialog', { name: 'Connect to Temporal' });
  await dialog.getByLabel('Address').fill(temporal.address);
  await dialog.getByRole('switch', { name: 'Use TLS' }).click();
  await button(dialog, 'Connect').click();
  await expect(dialog.getByRole('alert')).toContainText('cannot be reached');
  await expectAccessible(page);
  await dialog.getByRole('switch', { name: 'Use TLS' }).click();
  await button(dialog, 'Connect').click();
  await expect(region(page, 'Workers')).toContainText(`repertoire worker --temporal ${temporal.address}`);
  await expectAccessible(page);

  await page
    .getByRole('button', { name: /^New chat/ })
    .first()
    .click();
  const card = await startInChat(page, 'greeter', { task: 'Hello', workdir });
  await expect(card).toContainText(`has the folder ${workdir}`);
  const flags = ['--temporal', temporal.address, '--workdir', workdir, '--ceiling', 'write'];
  worker = spawnCli(['worker', ...flags], { home: app.folder('worker data') });
  await once(worker.stdout, 'data');
  await expect(card).toContainText('+Hello');
  await button(card, 'Allow once').click();
  await expect(card).not.toContainText('+Hello');
  await app.quit();

  page = await app.open();
  await page
    .getByRole('navigation', { name: 'Main' })
    .getByRole('button', { name: /^Needs you/ })
    .click();
  await expect(page.getByRole('main')).toContainText('Send the greeting?');
  await button(page, 'Approve').click();
  await openLatestRun(page, 'greeter');
  await expect(page.getByRole('main')).toContainText('Sent');
  await expect(page.getByRole('main')).toContainText(`Temporal at ${temporal.address}`);
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Engine' }).click();
  await expect(region(page, 'Workers').getByRole('listitem')).toHaveCount(1);
});
