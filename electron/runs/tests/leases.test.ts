import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '#test/cli';
import { noProcessIn, runElsewhere } from '#test/crashing';
import { testHost } from '#test/host';
import { append, appendTask, colossus, hold, holding, processOf, task } from '#test/programs';
import { logged, logOf, release, settle } from '#test/runs';
import { step } from '#test/workflows';

const onlyRun = async ({ runs }) => (await runs.list({}))[0];

function connect({ home }) {
  const db = new DatabaseSync(join(home, 'repertoire.db'), { timeout: 30_000 });
  onTestFinished(() => db.close());
  return db;
}

test('a run whose owner lives is left to it, and a second command waits for the result', async () => {
  const host = testHost();
  const owner = runElsewhere(colossus('slow', [hold('a'), append('b')]), host);
  await logged(owner, 'a');
  const { id } = await onlyRun(host);
  const second = settle(host, host.runs.resume({ id }));
  release(owner);
  expect([(await second).status, (await owner.ended).exit]).toEqual(['completed', 0]);
  expect(logOf(owner)).toEqual(['a', 'b']);
  expect(connect(host).prepare('SELECT generation FROM runs').get().generation).toBe(1);
});

test('an owner renews its lease while an effect lasts', async () => {
  const host = testHost();
  const owner = runElsewhere(colossus('slow', [hold('a')]), { home: host.home, env: { REPERTOIRE_LEASE_MS: '600' } });
  await logged(owner, 'a');
  const lease = connect(host).prepare('SELECT lease_until FROM runs');
  const first = lease.get().lease_until;
  await expect.poll(() => lease.get().lease_until).toBeGreaterThan(first + 600);
});

test('an answer and a cancel from another process reach the owner', async () => {
  const host = testHost();
  const owner = runElsewhere(
    colossus('both', [step.parallel('p', 2, [hold('a')], [step.approval('go'), append('b')])]),
    host,
  );
  await logged(owner, 'a');
  await expect.poll(() => host.runs.inbox()).toHaveLength(1);
  const { id } = await host.runs.answer({ id: (await onlyRun(host)).id, answer: true });
  await logged(owner, 'a', 'b');
  expect(await runCli(['runs', 'cancel', id, '--json'], host)).toMatchObject({
    exit: 0,
    json: { status: 'cancelled' },
  });
  expect(JSON.parse((await owner.ended).stdout).status).toBe('cancelled');
  await noProcessIn(owner.workdir);
});

/** Pauses the owner during its command, until its lease has run out and another process has had the effect marked. */
async function replacePausedOwner() {
  const host = testHost();
  const stages = [task('send', 'tool:bash', holding('send')), appendTask('after', { after: { send: 'succeeded' } })];
  const owner = runElsewhere(processOf('sender', stages), { home: host.home, env: { REPERTOIRE_LEASE_MS: '1500' } });
  await logged(owner, 'send');
  // Under the write lock, so that it is not paused in the middle of a heartbeat.
  const db = connect(host);
  db.exec('BEGIN IMMEDIATE');
  owner.child.kill('SIGSTOP');
  db.exec('ROLLBACK');
  await expect.poll(async () => (await onlyRun(host)).status).toBe('uncertain');
  const { id } = await onlyRun(host);
  return { host, owner, id, markDone: () => runCli(['runs', 'resolve', id, 'done', '--result', '"by hand"'], host) };
}

test('a replaced owner cannot settle the effect that it finished meanwhile, nor start the next', async () => {
  const { host, owner, id, markDone } = await replacePausedOwner();
  release(owner);
  expect((await markDone()).exit).toBe(0);
  const journal = await host.runs.export({ id });

  await owner.kill('SIGCONT');
  expect(await host.runs.export({ id })).toEqual(journal);
  expect(journal.output.results.send).toBe('by hand');
  expect(logOf(owner)).toEqual(['send', 'after']);
});

test('a replaced owner is aborted, and the effect stays uncertain until it is reconciled', async () => {
  const { host, owner, id } = await replacePausedOwner();
  const { exit, stdout } = await owner.kill('SIGCONT');
  expect([exit, JSON.parse(stdout).status]).toEqual([3, 'uncertain']);
  await noProcessIn(owner.workdir);
  expect(await host.runs.steps({ id })).toMatchObject([{ status: 'uncertain' }]);
  expect(logOf(owner)).toEqual(['send']);
});
