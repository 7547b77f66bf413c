import { join } from 'node:path';
import { expect, test } from 'vitest';
import { undoneSteps } from '#host/changes/undo/marks';
import { openDataFolder } from '#host/storage/open';
import { runCli } from './cli';
import { background } from './crashing';
import { ROOT } from './environment';
import { testHost } from './host';
import { byHand, changed, treeOf } from './undo';

const SET_UP = 'echo 1 > edited; echo 2 > was-file; echo 3 > moved; mkdir -m 750 gone; ln -s edited gone/link';
const COMMAND = `echo 4 >> edited; rm -r was-file gone; mkdir was-file; echo 5 > was-file/inner; mv moved there; chmod +x there`;

const killedAt = (count: number, id: string, home: string, workdir: string) => {
  const env = {
    NODE_OPTIONS: `--require "${join(ROOT, 'test/kill-at-change.cjs')}"`,
    KILL_IN: workdir,
    KILL_AT: `${count}`,
  };
  return background(['runs', 'undo', id], { home, env }).ended;
};

test('an undo that is killed after any of its steps can be finished, or taken back', async () => {
  const host = testHost();
  const { id, workdir, before, after } = await changed(host, SET_UP, COMMAND);
  const db = openDataFolder(host.home);
  let kills = 0;
  while ((await killedAt(kills + 1, id, host.home, workdir)).exit === null) {
    kills++;
    expect((await host.changes.summary({ id })).states).toEqual({ made: 0, undone: 0, interrupted: 5 });
    expect(undoneSteps(db, id).size).toBe(1);
    if (kills % 2 === 1) {
      expect((await host.changes.undo({ id })).reasons).toEqual([]);
      expect(treeOf(workdir)).toEqual(before);
    }
    expect((await host.changes.redo({ id })).reasons).toEqual([]);
    expect(treeOf(workdir)).toEqual(after);
  }
  db.close();
  expect(kills).toBeGreaterThan(10);
  expect(treeOf(workdir)).toEqual(before);
});

test('an edit after the kill is not overwritten', async () => {
  const host = testHost();
  const { id, workdir, before } = await changed(host, 'echo 1 > a; echo 1 > b', 'echo 2 > a; echo 2 > b');
  await killedAt(1, id, host.home, workdir);
  byHand(workdir, 'echo mine > a');
  expect(await host.changes.undo({ id })).toMatchObject({ restored: ['b'], conflicts: ['a'] });
  expect(treeOf(workdir)).toEqual({ a: expect.stringContaining('mine'), b: before.b });
});

test('of undos at once, in one process or in two, one does the work', async () => {
  const host = testHost();
  const { id, workdir, before } = await changed(host, SET_UP, COMMAND, 'for n in $(seq 100); do echo $n > $n; done');
  const elsewhere = async () => (await runCli(['runs', 'undo', id, '--json'], { home: host.home })).json;
  for (const undo of [elsewhere, () => host.changes.undo({ id })]) {
    const results = await Promise.all([undo(), undo()]);
    expect(results.map(({ ok, restored }) => `${ok} ${restored.length}`).sort()).toEqual(['true 0', 'true 105']);
    expect(treeOf(workdir)).toEqual(before);
    await host.changes.redo({ id });
  }
});
