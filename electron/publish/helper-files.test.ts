import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogHost, finish, importing } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';

const CHECKOUT = { '.git/HEAD': '' };

const register = async ({ authoring, catalog }, path, replace = false) =>
  finish(authoring.gate.publish(await catalog.read(path), { register: true, replace, workingCopy: path }));

test('a helper stays in the editor before it is imported, and joins the program once it is', async () => {
  const { authoring } = catalogHost();
  const folder = tempFolder({ ...CHECKOUT, 'src/a.program.ts': importing(), 'lib/old.ts': '' });
  const path = join(folder, 'src/a.program.ts');
  const { digest } = await authoring.open({ path });
  await authoring.writeFile({ path, file: 'helper.ts', text: '', basedOn: null });
  await authoring.renameFile({ path, file: 'helper.ts', to: '../lib/new.ts' });
  expect(await authoring.workspace({ path })).toMatchObject({ files: ['a.program.ts', '../lib/new.ts'], digest });

  const text = importing('../lib/old', './typed');
  const unsaved = { 'a.program.ts': text, 'typed.ts': "import '../lib/new';" };
  expect((await authoring.validate({ path, unsaved })).ok).toBe(true);
  expect((await authoring.validate({ path, unsaved: { 'a.program.ts': text } })).ok).toBe(false);

  const { version } = await authoring.readFile({ path, file: 'a.program.ts' });
  await authoring.writeFile({ path, file: 'a.program.ts', text, basedOn: version });
  await authoring.removeFile({ path, file: '../lib/new.ts' });
  expect((await authoring.workspace({ path })).files).toEqual(['../lib/old.ts', 'a.program.ts']);

  for (const file of [
    '../../x.ts',
    '../src/x.ts',
    '../.git/x.ts',
    'node_modules/x.ts',
    '.env',
    '.repertoire-built/program.js',
  ]) {
    await expect(authoring.writeFile({ path, file, text: '', basedOn: null }), file).rejects.toMatchObject({
      code: 'outside_program',
    });
  }
});

test('a helper of two programs is edited from either, and removed from neither', async () => {
  const { authoring } = catalogHost();
  const folder = tempFolder({
    ...CHECKOUT,
    'x.ts': '',
    'a.program.ts': importing('./x'),
    'sub/b.program.ts': importing('../x'),
  });
  const a = { path: join(folder, 'a.program.ts'), file: 'x.ts' };
  const b = { path: join(folder, 'sub/b.program.ts'), file: '../x.ts' };
  const { version: basedOn } = await authoring.readFile(a);
  await authoring.writeFile({ ...b, text: '// from b', basedOn });
  await expect(authoring.writeFile({ ...a, text: '// from a', basedOn })).rejects.toMatchObject({
    code: 'changed_on_disk',
  });

  const refusal = { code: 'shared_file', message: expect.stringContaining('b.program.ts') };
  await expect(authoring.removeFile(a)).rejects.toMatchObject(refusal);
  await expect(authoring.renameFile({ ...a, to: 'y.ts' })).rejects.toMatchObject(refusal);
  expect((await authoring.readFile(a)).text).toBe('// from b');
});

test('a copy of a published program follows it into other folders, and keeps unpublished work', async () => {
  const host = catalogHost();
  const folder = tempFolder({ ...CHECKOUT, 'x.ts': '', 'src/a.program.ts': importing() });
  const path = join(folder, 'src/a.program.ts');
  const copy = () => host.authoring.copy({ programId: 'a' });
  const draft = join(host.home, 'drafts/typescript/a');
  await register(host, path);
  expect(await copy()).toMatchObject({ path: join(draft, 'a.program.ts'), files: ['a.program.ts'] });

  writeFiles(folder, { 'src/a.program.ts': importing('../x') });
  await register(host, path, true);
  const second = await copy();
  expect(second).toMatchObject({ path: join(draft, 'src/a.program.ts'), files: ['../x.ts', 'a.program.ts'] });
  expect(existsSync(join(draft, 'a.program.ts'))).toBe(false);
  expect((await host.authoring.propose(second)).changes).toEqual([]);

  writeFiles(draft, { 'x.ts': '// mine' });
  await copy();
  expect(readFileSync(join(draft, 'x.ts'), 'utf8')).toBe('// mine');
});

test('an update neither deletes a file that is no longer imported, nor overwrites one that now is', async () => {
  const host = catalogHost();
  const mine = tempFolder({ 'a.program.ts': importing('./old'), 'old.ts': '', 'taken.ts': '// mine\n' });
  const theirs = tempFolder({
    'a.program.ts': importing('./taken', './lib/new'),
    'taken.ts': '// theirs\n',
    'lib/new.ts': '',
  });
  const path = join(mine, 'a.program.ts');
  await register(host, path);
  await register(host, join(theirs, 'a.program.ts'), true);

  expect(await host.authoring.update({ path })).toMatchObject({
    changed: ['a.program.ts', 'lib/new.ts', 'taken.ts'],
    conflicts: ['taken.ts'],
  });
  expect(readFileSync(join(mine, 'taken.ts'), 'utf8')).toMatch(/mine.*theirs/s);
  expect([existsSync(join(mine, 'old.ts')), existsSync(join(mine, '.repertoire-built'))]).toEqual([true, false]);
});
