import { statSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { colossus, hold } from '#test/programs';
import { logged, release, requestFor, runOf } from '#test/runs';
import { databaseIn, ECHO, filesHolding, holdDatabase, query, unpacked } from '#test/storage';
import { triggerHost } from '#test/triggers';
import { MIGRATIONS } from '../store/migrations';

const SECRET = 'confidential-';
const sizeOf = ({ home }) => statSync(databaseIn(home)).size;
const backupOf = async (host) => unpacked((await host.system.backUp({ destination: tempFolder() })).path);

test('a deleted run is in no file and no later backup, and its space is back, while others have the folder open', async () => {
  const host = testHost();
  const kept = await runOf(host, ECHO, { input: { task: 'kept' } });
  const { id } = await runOf(host, ECHO, { input: { task: SECRET.repeat(200_000) } });
  await host.outcomes.record({ runId: id, source: 'test', verdict: 'positive', note: SECRET });
  await holdDatabase(host.home, 'SELECT 1 FROM runs LIMIT 0');
  const before = (await host.storage.contents()).bytes;

  expect(await runCli(['runs', 'delete', id], host)).toMatchObject({ exit: 0, stderr: '' });
  expect(filesHolding(host.home, SECRET)).toEqual([]);
  expect((await host.storage.contents()).bytes).toBeLessThan(before - 2_000_000);
  expect((await backupOf(host)).includes(SECRET)).toBe(false);
  expect((await host.runs.show(kept)).output).toEqual({ got: { task: 'kept' } });
});

test('no scrap is left among rows that were written side by side and moved between pages', async () => {
  const host = testHost();
  const [gone, kept] = [await host.chats.create(), await host.chats.create()];
  const forms = [];
  const length = (index) => 1 + ((index * index * 31) % 97);
  const text = (index, times) => (index % 2 ? SECRET : 'ordinary text').repeat(times);
  for (let index = 0; index < 150; index++) {
    const { id } = index % 2 ? gone : kept;
    forms.push({
      id,
      messageId: (await host.chats.openForm({ id, program: { name: 'echo' }, values: text(index, 3) })).id,
    });
    if (index >= 7) await host.chats.saveForm({ ...forms[index - 7], values: text(index - 7, length(index)) });
  }
  await host.chats.remove(gone);
  expect(filesHolding(host.home, SECRET)).toEqual([]);
  expect((await host.chats.show(kept)).messages).toHaveLength(75);
});

test("a run's input goes from the form that started it, and a trigger's goes with the trigger", async () => {
  const host = await triggerHost();
  const { id } = await host.chats.create();
  const form = await host.chats.openForm({ id, program: { name: 'echo' } });
  const input = { task: SECRET };
  const { runId } = await host.chats.submitForm({ id, messageId: form.id, input, workdir: host.workdir });
  await host.runs.settled(runId);
  await host.runs.remove({ ids: [runId] });
  expect(filesHolding(host.home, SECRET)).toEqual([]);
  expect((await host.chats.show({ id })).messages).toEqual([{ ...form, runId }]);

  await host.add({ kind: 'schedule', timing: { kind: 'interval', seconds: 3600 } }, { input });
  await host.triggers.remove({ kind: 'schedule', id: 'a' });
  expect(filesHolding(host.home, SECRET)).toEqual([]);
});

test('what version 0.1.0 deleted is erased when its folder is opened', async () => {
  const home = tempFolder();
  const old = new DatabaseSync(databaseIn(home));
  old.exec(`PRAGMA journal_mode = WAL; ${MIGRATIONS.slice(0, 8).join('')} PRAGMA user_version = 8`);
  const form = { id: 'm', kind: 'form', program: { name: 'echo' }, runId: 'deleted' };
  old
    .prepare("INSERT INTO chats VALUES ('gone', NULL, '', ?, 0), ('kept', NULL, '', '\"\"', 0)")
    .run(SECRET.repeat(200_000));
  old
    .prepare("INSERT INTO chat_messages VALUES (1, 'm', 'kept', ?, ?, NULL)")
    .run(JSON.stringify({ ...form, values: SECRET }), SECRET);
  old.exec("DELETE FROM chats WHERE id = 'gone'");
  old.close();
  expect(sizeOf({ home })).toBeGreaterThan(2_000_000);

  const host = testHost({ home });
  expect(filesHolding(home, SECRET)).toEqual([]);
  expect(sizeOf(host)).toBeLessThan(1_000_000);
  expect((await host.chats.show({ id: 'kept' })).messages).toEqual([form]);
});

test('what a reader keeps from being erased is said to be left, stays out of backups, and goes at the next start', async () => {
  const host = testHost();
  const { id } = await runOf(host, ECHO, { input: { task: SECRET } });
  const reader = await holdDatabase(host.home, 'BEGIN; SELECT count(*) FROM runs');
  expect(await runCli(['runs', 'delete', id], host)).toMatchObject({
    exit: 0,
    stderr: expect.stringContaining('Traces'),
  });
  expect((await backupOf(host)).includes(SECRET)).toBe(false);
  await reader.end();
  expect((await runCli(['storage', '--json'], host)).json).toMatchObject({ erased: true, run_count: 0 });
  expect(filesHolding(host.home, SECRET)).toEqual([]);
});

test('a large database gives the space back at once, and is not rebuilt under a run', async () => {
  const host = testHost();
  query(host.home, 'CREATE TABLE ballast AS SELECT zeroblob(34000000)');
  const { id } = await runOf(host, ECHO, { input: { task: SECRET.repeat(200_000) } });
  const running = await host.runs.start(requestFor(colossus('slow', [hold('a')]), { allow: ['command'] }));
  await logged(running, 'a');
  await host.runs.remove({ ids: [id] });
  expect(sizeOf(host)).toBeLessThan(35_000_000);
  await expect(host.storage.compact()).rejects.toThrow('a run is under way');
  expect(host.storage.isErased()).toBe(false);

  release(running);
  await host.runs.settled(running.id);
  await host.storage.compact();
  expect(host.storage.isErased()).toBe(true);
  expect(filesHolding(host.home, SECRET)).toEqual([]);
});
