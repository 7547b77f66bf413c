import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changesOf, runIn, sh, startIn, textIn, until, use } from '#test/changes';
import { runCli } from '#test/cli';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { logged } from '#test/runs';
import { filesHolding, unpacked } from '#test/storage';
import { restoreBackup } from '../backup/restore';
import { packsIn } from './copies';

const KEY = 'sk-proj-4f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c';

test('copies are raw, stay out of diffs, exports and backups, and a restored run says that they are gone', async () => {
  const host = testHost({ env: { OPENAI_API_KEY: KEY } });
  const folder = tempFolder({ '.env': `KEY=${KEY}\nprivate-words\n`, 'b.bin': new Uint8Array([0]), 'c.txt': 'c\n' });
  const { id } = await runIn(host, folder, sh('rm .env b.bin; mv c.txt d.txt; chmod 700 d.txt'));

  const { stdout } = await runCli(['runs', 'diff', id], { home: host.home, env: { OPENAI_API_KEY: KEY } });
  expect(stdout).toMatch(/^deleted: \.env\n.*\n-KEY=\[.*\n-private-words\n\ndeleted: b\.bin\n {2}It is not text\./s);
  expect(stdout).toMatch(/moved: c\.txt → d\.txt\n {2}Its mode went from \d+ to 700\./);
  expect(stdout).not.toContain(KEY);
  expect(JSON.stringify(await host.runs.export({ id }))).not.toContain('private-words');
  expect((await host.storage.contents()).parts.map((part) => part.id)).toContain('changes');

  const backup = await host.system.backUp({ destination: tempFolder() });
  expect(unpacked(backup.path).includes('private-words')).toBe(false);
  const home = tempFolder();
  await restoreBackup(home, backup.path);
  const restored = testHost({ home });
  expect((await restored.changes.summary({ id })).gaps).toEqual([expect.stringContaining('comes from a backup')]);
  expect((await restored.changes.undo({ id, dryRun: true })).conflicts).toContain('.env');

  await host.changes.undo({ id });
  expect(textIn(folder, '.env')).toContain(KEY);
  expect(await restored.changes.undo(await runIn(restored, folder, sh('rm .env')))).toMatchObject({ ok: true });
});

test('copies go with the last run that needs them, and those beside them stay whole', async () => {
  const host = testHost();
  const folder = tempFolder({ first: 'of-first', second: 'of-second', rest: 'of-folder', log: 'of-log' });
  const append = (content: string) => use('write', { file_path: 'log', content, mode: 'append' });
  const first = await runIn(host, folder, sh('rm first'), append('1'));
  const second = await runIn(host, folder, append('2'), sh('rm second'));
  async function leftAfterRemoving({ id }: { id: string }) {
    await host.changeLog.close();
    await host.runs.remove({ ids: [id] });
    await host.storage.swept();
    expect(host.storage.isErased()).toBe(true);
    return ['first', 'second', 'folder'].filter((name) => filesHolding(host.home, `of-${name}`).length > 0);
  }

  expect(await leftAfterRemoving(first)).toEqual(['second', 'folder']);
  expect(await host.changes.undo(second)).toMatchObject({ ok: true });
  expect([textIn(folder, 'second'), textIn(folder, 'log')]).toEqual(['of-second', 'of-log1']);
  expect(await leftAfterRemoving(second)).toEqual([]);
  expect(readdirSync(packsIn(host.home))).toEqual([]);
});

test('while a run is being recorded, erasing waits for it and says so', async () => {
  const host = testHost();
  const folder = tempFolder({ old: 'of-old', kept: 'kept', 'node_modules/x': '' });
  const old = await runIn(host, folder, sh('rm old'));
  const busy = await startIn(host, folder, sh(`echo began > log.txt; ${until('go')}; rm kept`));
  await logged(busy, 'began');
  await host.runs.remove({ ids: [old.id] });
  expect(host.storage.isErased()).toBe(false);

  writeFiles(folder, { 'node_modules/go': '' });
  await expect.poll(() => host.storage.isErased()).toBe(true);
  expect(filesHolding(host.home, 'of-old')).toEqual([]);
  expect(await changesOf(host, busy)).toEqual(['deleted kept', 'added log.txt']);
  expect(await host.changes.undo(busy)).toMatchObject({ ok: true });
});

test('the copy of a large file that someone else has replaced does not pile up', async () => {
  const host = testHost();
  const folder = tempFolder({ data: new Uint8Array(33 * 2 ** 20) });
  await runIn(host, folder, sh('true'));
  writeFiles(folder, { data: 'new' });
  await runIn(host, folder, sh('true'));
  const copied = async () => (await host.storage.contents()).parts.find(({ id }) => id === 'changes')?.bytes;
  await expect.poll(copied).toBe(3);
});
