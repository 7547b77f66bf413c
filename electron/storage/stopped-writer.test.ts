import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { testHost } from '#test/host';
import { runOf } from '#test/runs';
import { databaseIn, ECHO, holdDatabase, query } from '#test/storage';
import { post, signed, triggerHost } from '#test/triggers';
import { openDatabase } from '../store/database';

async function stoppedWriter(home) {
  const writer = await holdDatabase(home, 'BEGIN IMMEDIATE');
  writer.child.kill('SIGSTOP');
  return writer;
}

test('readers go on beside a stopped writer, and a blocked writer names it', async () => {
  const host = testHost();
  const { id } = await runOf(host, ECHO);
  // Each gives a reader something that it would like to write.
  query(host.home, "UPDATE runs SET status = 'running', finished_at = NULL, lease_until = 0");
  query(host.home, 'DELETE FROM sightings');
  query(host.home, 'UPDATE erasure SET deletions = deletions + 1');
  const { child, end } = await stoppedWriter(host.home);

  const [cancel, list, show, programs, doctor] = await Promise.all(
    [`runs cancel ${id}`, 'runs list', `runs show ${id}`, 'workflows list', 'doctor'].map(
      async (line) => (await runCli([...line.split(' '), '--json'], host)).json,
    ),
  );
  expect(list).toMatchObject({ runs: [{ run_id: id }] });
  expect(show).toMatchObject({ run_id: id });
  expect(programs.error).toBeUndefined();
  expect(programs.programs.map(({ name }) => name)).toContain('csv_check');
  expect(doctor.ok).toBe(true);
  expect(cancel.code).toBe('storage');
  expect(cancel.error).toMatch(new RegExp(`process ${child.pid} \\(python.*was stopped.*kill -CONT ${child.pid}`));
  expect(cancel.error).not.toContain('disk');

  await end();
  expect((await host.runs.show({ id })).status).toBe('interrupted');
});

test('a write that must not wait is skipped, or kept in order for when the lock is free', async () => {
  const { home } = testHost();
  const db = openDatabase(databaseIn(home));
  const favorite = (name) => () => db.run('INSERT INTO favorites SELECT ? || count(*) FROM favorites', name);
  const { end } = await stoppedWriter(home);
  expect(db.transactionIfFree(favorite('skipped'))).toBeUndefined();
  db.whenFree(favorite('a'));
  db.whenFree(favorite('b'));
  expect(() => db.waitingAtMost(0, favorite('refused'))).toThrow(expect.objectContaining({ code: 'storage' }));
  await end();
  await expect
    .poll(() => db.all('SELECT name FROM favorites'), { timeout: 10_000 })
    .toEqual([{ name: 'a0' }, { name: 'b1' }]);
  expect(db.transactionIfFree(favorite('c'))).toBe(1);
  db.close();
});

test('a failing database stops no trigger, and has a sender try again', async () => {
  const host = await triggerHost();
  await host.add({ kind: 'schedule', timing: { kind: 'interval', seconds: 3600 }, startsAt: Date.now() - 1000 });
  const { secret } = await host.add({ kind: 'webhook' });
  const url = `${await host.triggers.listen()}/v1/workflow-webhooks/a`;
  // A page that only starting a run needs, pointed at something else for a while.
  const rootpage = (page) => {
    const db = new DatabaseSync(databaseIn(host.home), { defensive: false });
    const version = db.prepare('PRAGMA schema_version').get().schema_version;
    const before = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'run_values'").get().rootpage;
    db.exec(`PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = ${page} WHERE name = 'run_values';
      PRAGMA schema_version = ${version + 1}`);
    db.close();
    return before;
  };
  const POINTER_MAP = 2;
  const sound = rootpage(POINTER_MAP);
  await expect(host.triggers.tickSchedules()).rejects.toMatchObject({ code: 'damaged_database' });
  expect(await post(url, signed(secret, 'one'))).toMatchObject({ http: 503 });
  rootpage(sound);
  expect(await host.triggers.tickSchedules()).toMatchObject([{ outcome: 'queued' }]);
  expect(await post(url, signed(secret, 'one'))).toMatchObject({ http: 202 });
});
