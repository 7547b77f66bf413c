import { expect, test } from '../fixtures';
import { goTo } from '../screens';
import { sampleProject, shoot } from './stage';

test('triggers', async ({ app }) => {
  const cwd = sampleProject(app);
  const start = new Date(Date.now() - 6 * 86_400_000).toISOString();
  for (const line of [
    `schedule create check-orders csv_check --task orders.csv --time 07:30 --weekdays mon-fri --timezone Europe/Paris --starts-at ${start}`,
    'schedule create tidy tidy_folder --task type --every 3h --disabled',
    'webhook create on-tag release_notes --task v1.0..HEAD',
    'subscription create notes-after-preflight release_notes --task v1.0..HEAD --event-type run.completed.v1 --of repo-preflight',
  ]) {
    expect(await app.cli(line.split(' '), { cwd })).toMatchObject({ exit: 0 });
  }
  const page = await app.open({ REPERTOIRE_WEBHOOK_BIND: '127.0.0.1:0' });
  await goTo(page, 'Triggers');
  await expect(page.getByRole('region', { name: 'History' })).toContainText('Completed');
  await shoot(app, page, 'triggers');
});
