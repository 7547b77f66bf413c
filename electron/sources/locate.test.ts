import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bindCheckout, catalogHost, idsOf, states, workflow } from '#test/catalog';
import { tempFolder } from '#test/files';

const files = { 'a.yaml': workflow('a'), 'team/b.yaml': workflow('b') };

test("a folder with none of the source's programs is refused, and nothing changes", async () => {
  const host = catalogHost();
  const { id, path } = await bindCheckout(host, files, ['a']);
  const moved = join(tempFolder(), 'moved');
  renameSync(path, moved);
  const others = [tempFolder({ 'a.yaml': 'no: program', team: '' }), tempFolder({ 'c.yaml': workflow('c') })];
  for (const wrong of [...others, dirname(moved), join(moved, 'team')]) {
    await expect(host.sources.relocate({ id, path: wrong })).rejects.toMatchObject({
      code: 'wrong_folder',
      message: expect.stringContaining('such as a.yaml, team/b.yaml'),
    });
  }
  expect(await host.sources.list()).toMatchObject([{ path, missing: true, programCount: 2 }]);
});

test('a wrong copy can be exchanged for the right folder, with every authorization', async () => {
  const host = catalogHost();
  const { id, path } = await bindCheckout(host, files, ['a', 'b']);
  await host.sources.relocate({ id, path: tempFolder({ 'a.yaml': workflow('a') }) });
  expect(await states(host)).toEqual(['a usable']);
  await host.sources.relocate({ id, path });
  expect(await states(host)).toEqual(['a usable', 'b usable']);
});

test('what was revoked while the folder was a source of its own stays revoked', async () => {
  const host = catalogHost();
  const former = await bindCheckout(host, files);
  await host.sources.revoke(await idsOf(host, 'b'));
  await host.sources.unbind(former);
  const { id } = await bindCheckout(host, files, ['a']);
  await host.sources.relocate({ id, path: former.path });
  expect(await states(host)).toEqual(['a usable', 'b revoked']);
});
