import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogHost, finish, idsOf, states, testedWorkflow } from '#test/catalog';
import { tempFolder } from '#test/files';

test('a new program of each format publishes as it is', async () => {
  const host = catalogHost();
  const formats = await host.catalog.formats();
  for (const { id } of formats) {
    const { path } = await host.authoring.create({ name: `my${id}`, format: id });
    const { revision } = await finish(host.authoring.publish({ path }));
    expect((await host.authoring.recent())[0]).toMatchObject({
      path,
      format: id,
      name: `my${id}`,
      published: revision,
    });
    await expect(host.authoring.create({ name: `my${id}`, format: id })).rejects.toMatchObject({ code: 'exists' });
  }
  expect(await states(host)).toEqual(formats.map(({ id }) => `my${id} usable`).sort());
});

test('files are edited, and unsaved text is validated in their place', async () => {
  const { authoring } = catalogHost();
  const { path } = await authoring.create({ name: 'demo', format: 'python', folder: tempFolder() });
  await authoring.writeFile({ path, file: 'data/語.txt', text: 'こんにちは', basedOn: null });
  expect(await authoring.readFile({ path, file: 'data/語.txt' })).toMatchObject({ text: 'こんにちは' });
  await authoring.removeFile({ path, file: 'data/語.txt' });
  expect((await authoring.open({ path })).files).not.toContain('data/語.txt');

  const report = await authoring.validate({ path, unsaved: { 'workflow.py': '\ndef (' } });
  expect(report.diagnostics).toContainEqual(expect.objectContaining({ file: 'workflow.py', line: 2 }));
  expect((await authoring.validate({ path })).ok).toBe(true);
});

test('editing stays inside the program', async () => {
  const { authoring } = catalogHost();
  const [folder, outside] = [tempFolder(), tempFolder({ 'secret.txt': 's' })];
  const pack = await authoring.create({ name: 'demo', format: 'python', folder });
  const single = await authoring.create({ name: 'solo', format: 'colossus', folder });
  symlinkSync(outside, join(pack.path, 'link'));

  const strays = ['../x', join(outside, 'x'), 'link/secret.txt', 'link/new/x', '.git/config', '.env'];
  for (const place of [
    ...strays.map((file) => ({ path: pack.path, file })),
    { path: single.path, file: 'other.yaml' },
  ]) {
    await expect(authoring.writeFile({ ...place, text: 'x', basedOn: null })).rejects.toMatchObject({
      code: 'outside_program',
    });
    await expect(authoring.readFile(place)).rejects.toMatchObject({ code: 'outside_program' });
    const moved = authoring.renameFile({
      path: place.path,
      file: place.path === pack.path ? 'README.md' : 'solo.test.yaml',
      to: place.file,
    });
    await expect(moved).rejects.toMatchObject({ code: 'outside_program' });
    await expect(authoring.removeFile(place)).rejects.toMatchObject({ code: 'outside_program' });
  }
  await expect(authoring.readFile({ path: outside, file: 'secret.txt' })).rejects.toMatchObject({ code: 'not_found' });
  await expect(authoring.removeFile({ path: pack.path, file: 'pyproject.toml' })).rejects.toMatchObject({
    code: 'main_file',
  });
  expect(readdirSync(outside)).toEqual(['secret.txt']);
});

test('a copied starter keeps its edits, and once published takes the place of the starter', async () => {
  const host = catalogHost({ starters: testedWorkflow('a') });
  const [programId = ''] = (await idsOf(host, 'a')).programIds;
  const { path } = await host.authoring.copy({ programId });
  for (const [file, text] of Object.entries(testedWorkflow('a', 'mine'))) {
    const { version } = await host.authoring.readFile({ path, file });
    await host.authoring.writeFile({ path, file, text, basedOn: version });
  }
  await host.authoring.copy({ programId });
  expect(readFileSync(path, 'utf8')).toContain('mine');

  await finish(host.authoring.publish({ path }));
  expect(await host.catalog.show({ id: 'a' })).toMatchObject({ summary: 'Says mine', usable: true });
  const inRepository = { path: join(host.home, 'programs/workflow/a/a.yaml'), file: 'a.yaml', text: '', basedOn: null };
  await expect(host.authoring.writeFile(inRepository)).rejects.toMatchObject({ code: 'read_only' });
});
