import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { startMockProvider } from '#test/mock-provider';
import { processFile, stage } from '#test/workflows';
import { writeFiles } from '#test/write-files';
import { expect, expectAccessible, test } from './fixtures';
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
import { bindCheckout, echoWorkflow, goTo, programRow, runCard } from './screens';

const SUMMARIZE = `workflow "Summarize" {
  state {
    task: string @required
    summary: string
  }
  agent Writer {
    instructions: "Summarize the task."
    inputs: [task]
    outputs: [summary]
  }
  flow {
    start -> Writer
    Writer -> end
  }
}`;

const calling = (program: string, more = {}) => stage.task(program, { taskDefinitionId: `task:${program}`, ...more });

const handOver = (version: string) => ({
  'handover.process.json': processFile(
    [
      calling('shout'),
      calling('summarize'),
      stage.signal('paid', { after: { shout: 'succeeded', summarize: 'succeeded' }, correlationKey: 'order-17' }),
      calling('archive', { after: { paid: 'signal_received' } }),
    ],
    { processId: 'process:handover', version },
  ),
});

async function record(page: Page, verdict: string, note: string) {
  await button(page, 'Record an outcome…').click();
  await page.getByRole('radio', { name: verdict }).check();
  await page.getByLabel('Note').fill(note);
  await expectAccessible(page);
  await button(page, 'Record').dblclick();
  await expect(page.getByRole('list', { name: 'Outcomes' }).getByRole('listitem')).toContainText([note]);
}

test('a process over three formats is killed as it waits, takes its signal, and gets its outcome', async ({ app }) => {
  const model = await startMockProvider(() => 'One order.');
  const env = model.env('openai');
  const checkout = await bindCheckout(app, {
    ...pythonProgram('shout', 'def work(task):\n    return task.upper()\n'),
    'summarize.oaf': SUMMARIZE,
    ...echoWorkflow('archive'),
  });
  async function publish(version: string, ...flags: string[]) {
    writeFiles(checkout, handOver(version));
    const result = await app.cli(['workflows', 'register', join(checkout, 'handover.process.json'), ...flags]);
    expect(result, result.stderr).toMatchObject({ exit: 0 });
  }
  await publish('1');
  let page = await app.open(env);
  const card = await startInChat(page, 'handover', { task: 'ship order 17' });
  await expect(card).toContainText('Waiting for the signal paid');
  await app.kill();

  await publish('2', '--replace');
  await app.cli(['run', 'handover', '--task', 'another'], { env });
  const [second, first] = (await listRuns(app)).filter(({ program }: { program: string }) => program === 'handover');
  await app.cli(['runs', 'cancel', second.run_id]);

  page = await app.open(env);
  await test.step('it takes its signal after the restart, and repeats nothing', async () => {
    await button(page.getByRole('region', { name: 'Chats' }), 'handover').click();
    await button(runCard(page, 'handover'), 'Send the signal…').click();
    await expect(page.getByRole('combobox', { name: 'Signal' })).toHaveValue('paid (order-17)');
    await page.getByLabel('Payload').fill('{"amount": 12');
    await button(page, 'Send').last().click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('JSON');
    await expectAccessible(page);
    await page.getByLabel('Payload').fill('{"amount": 12}');
    await button(page.getByRole('dialog'), 'Send').click();
    await expect(region(page, 'Result')).toContainText('SHIP ORDER 17');
    await expect(region(page, 'Result')).toContainText('One order.');
    await expect(region(page, 'Result')).toContainText(/archive.*amount.*12/s);
    expect(model.requests).toHaveLength(2);
  });

  await test.step('a verdict is recorded on the run, and on one attempt', async () => {
    await record(page, 'Positive', 'The customer got it');
    await expectAccessible(page);
    await button(runCard(page, 'handover'), 'Open the run').click();
    await timeline(page).getByRole('option', { name: 'summarize' }).click();
    await record(page, 'Corrected', 'Too short');
  });

  await test.step('it shows under the revision that ran, not the latest', async () => {
    await goTo(page, 'Programs');
    await programRow(page, 'handover').click();
    await page.getByRole('tab', { name: 'Outcomes' }).click();
    const group = (name: string) => region(page, 'Verdicts').getByRole('listitem', { name });
    await expect(group(first.revision.slice(0, 7))).toContainText('1 positive');
    await expect(group(second.revision.slice(0, 7))).toHaveText(
      /1 cancelled\s*Insufficient coverage\s*1 without outcome$/,
    );
    await expect(region(page, 'Coverage')).toContainText(/Insufficient.*1 of 1 run/);
    await expectAccessible(page);
    await page.getByLabel('Compare').selectOption('model');
    await expect(group('openai/gpt-4o')).toContainText(/1 positive.*1 without outcome/);
    await page.getByLabel('Compare').selectOption('step');
    await expect(group('summarize')).toContainText(/1 corrected.*1 without outcome/);
    await expectAccessible(page);
  });
  await model.close();
});

test('the stage graph follows a gate, an early signal and every attempt of a task', async ({ app }) => {
  const stages = [
    calling('flaky', { retryPolicy: { maximumAttempts: 2 } }),
    stage.gate('review', { after: { flaky: 'failed' }, expiresInMs: 86_400_000, name: 'Go on by hand?' }),
    stage.wait('ship', 1, { after: { review: 'approved' } }),
    stage.signal('reworked', { after: { review: 'rejected' } }),
  ];
  await bindCheckout(app, {
    ...pythonProgram('flaky', 'def work(task):\n    raise RuntimeError("The printer is on fire")\n'),
    'sample.process.json': processFile(stages),
  });
  expect(await app.cli(['run', 'sample', '--task', 'Print'])).toMatchObject({ exit: 3 });
  const page = await app.open();
  await openLatestRun(page, 'sample');
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(graphNode(page, 'flaky')).toHaveAccessibleName(/Failed/);
  await expect(graphNode(page, 'Go on by hand')).toHaveAccessibleName(/Waiting/);
  await expectAccessible(page);

  await graphNode(page, 'flaky').click();
  await expect(page.getByRole('region', { name: /^Attempts/ }).getByRole('button')).toHaveCount(2);
  await expect(page.getByRole('alert')).toContainText('The printer is on fire');
  await expect(region(page, 'Details')).toContainText(/Digest.*Input digest.*Idempotency key.*flaky\/2/);
  await expectAccessible(page);
  await button(page, 'Open its run').click();
  await expect(pageHeader(page)).toContainText(/flaky\s*Failed/);
  await button(page, 'Parent run').click();

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Send a signal…' }).click();
  await page.getByRole('combobox', { name: 'Signal' }).selectOption('reworked');
  await button(page.getByRole('dialog'), 'Send').click();
  await page.getByRole('tab', { name: 'Graph' }).click();
  await graphNode(page, 'Go on by hand').click();
  await button(page, 'Reject').click();
  await expect(pageHeader(page)).toContainText('Completed');
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(graphNode(page, 'reworked')).toHaveAccessibleName(/Completed/);
  await expect(graphNode(page, 'ship')).toHaveCount(0);
  await expectAccessible(page);
});
