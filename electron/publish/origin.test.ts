import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogHost, commitAll, finish, idsOf, states, testedWorkflow, workflow } from '#test/catalog';
import { runCli } from '#test/cli';
import { tempFolder, writeFiles } from '#test/files';
import { onTerminal } from '#test/terminal';

/** `a` is published from `path`, and then revised from another folder. */
async function overtaken() {
  const host = catalogHost();
  const folder = tempFolder(testedWorkflow('a'));
  const [path, other] = [folder, tempFolder(testedWorkflow('a', 'two'))].map((each) => join(each, 'a.yaml'));
  const first = (await finish(host.authoring.publish({ path }))).revision;
  const second = (await finish(host.authoring.publish({ path: other, replace: true }))).revision;
  const cli = (...args) => runCli(['workflows', ...args, '--json'], { home: host.home });
  return { ...host, folder, path, first, second, cli };
}

test('an edited copy knows that it is behind, and an update keeps its edits', async () => {
  const { authoring, folder, path, first, second, cli } = await overtaken();
  writeFiles(folder, { 'a.yaml': workflow('a').replace('stepBudget: 100', 'stepBudget: 7') });
  expect(await authoring.open({ path })).toMatchObject({
    published: second,
    behind: { origin: first, missed: [{ commit: second }] },
  });
  expect(await authoring.propose({ path })).toMatchObject({
    replaces: second,
    warnings: [{ code: 'behind', message: expect.stringContaining(`undoes ${second.slice(0, 7)}`) }],
    changes: [{}, { path: 'a.yaml', patch: expect.stringContaining('-  - {id: out, type: emit, value: "two"}') }],
  });

  expect(await cli('update', path)).toMatchObject({ exit: 0, json: { revision: second, conflicts: [] } });
  expect(readFileSync(path, 'utf8')).toMatch(/stepBudget: 7\n.*"two"/s);
  expect((await authoring.open({ path })).behind).toBeUndefined();
  expect((await authoring.propose({ path })).warnings).toEqual([]);
});

test('the command line says what a replacement undoes, and what an update could not merge', async () => {
  const { folder, path, second, cli } = await overtaken();
  writeFiles(folder, testedWorkflow('a', 'three'));
  const { json, stderr } = await cli('publish', path, '--replace');
  expect(json).toMatchObject({ ok: true, warnings: [{ code: 'behind' }] });
  expect(stderr).toMatch(new RegExp(`^Warning: .* undoes ${second.slice(0, 7)}`));

  await cli('publish', join(tempFolder(testedWorkflow('a', 'four')), 'a.yaml'), '--replace');
  writeFiles(folder, testedWorkflow('a', 'five'));
  expect(await cli('update', path)).toMatchObject({ exit: 1, json: { conflicts: ['a.test.yaml', 'a.yaml'] } });
});

test('at a terminal, a revision is undone only after a yes', async () => {
  const { authoring, home, path } = await overtaken();
  async function answer(keys: string) {
    const terminal = onTerminal(['workflows', 'publish', path, '--replace'], { home });
    await terminal.type('Publish anyway? [y/N]', keys);
    return [await terminal.exit, (await authoring.history({ name: 'a' })).revisions.length];
  }
  expect(await answer('\n')).toEqual([1, 2]);
  expect(await answer('y\n')).toEqual([0, 3]);
});

test('a copy is not behind once its origin is restored, and names the revision that Use runs', async () => {
  const { authoring, home, folder, path, first } = await overtaken();
  writeFiles(folder, testedWorkflow('a', 'mine'));
  const { revision } = await finish(authoring.restore({ name: 'a', commit: first }));
  const repository = join(home, 'programs/workflow/a');
  writeFiles(repository, { 'by hand.txt': '' });
  commitAll(repository);
  expect(await authoring.open({ path })).toMatchObject({ published: revision, behind: undefined });
});

test('files of unknown origin are warned of and not merged, until they are located', async () => {
  const { authoring, folder, path: old, first } = await overtaken();
  writeFiles(folder, testedWorkflow('a', 'mine'));
  const moved = join(tempFolder(), 'moved');
  renameSync(folder, moved);
  const path = join(moved, 'a.yaml');
  expect((await authoring.propose({ path })).warnings).toMatchObject([{ code: 'unknown_origin' }]);
  await expect(authoring.update({ path })).rejects.toMatchObject({ code: 'unknown_origin' });
  await authoring.relocate({ path: old, to: path });
  expect((await authoring.open({ path })).behind?.origin).toBe(first);
});

test('only the files that were proposed are published', async () => {
  const { authoring, folder, path } = await overtaken();
  const { digest } = await authoring.propose({ path });
  writeFiles(folder, testedWorkflow('a', 'unseen'));
  await expect(finish(authoring.publish({ path, replace: true, expectedDigest: digest }))).rejects.toMatchObject({
    code: 'changed_on_disk',
  });
});

test('restoring keeps a revocation, and publishing says first that it lifts one', async () => {
  const host = await overtaken();
  await host.sources.revoke(await idsOf(host, 'a'));
  await finish(host.authoring.restore({ name: 'a', commit: host.first }));
  expect(await states(host)).toEqual(['a revoked']);
  expect((await host.authoring.propose({ path: host.path })).warnings).toMatchObject([{ code: 'revoked' }]);
});

test("taking a starter's name is warned of before anything is published", async () => {
  const host = catalogHost({ starters: testedWorkflow('a') });
  const path = join(tempFolder(testedWorkflow('a', 'mine')), 'a.yaml');
  expect((await host.authoring.propose({ path })).warnings).toMatchObject([{ code: 'name_clash' }]);
  expect((await host.catalog.list()).programs).toMatchObject([{ summary: 'Says one' }]);
});
