import { chmodSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogHost } from '#test/catalog';
import { tempFolder } from '#test/files';
import { packageFiles } from '#test/python';
import { inStyleOf, withPlainEndings } from './line-endings';

function editor(notes = 'one\n') {
  const { authoring, home } = catalogHost();
  const path = tempFolder({ ...packageFiles('demo'), 'notes.txt': notes });
  return { authoring, home, path, notes: { path, file: 'notes.txt' }, onDisk: join(path, 'notes.txt') };
}

test.each([
  ['LF', 'a\nb\n', 'a\nnew\nb\n'],
  ['CRLF and a byte-order mark', '\uFEFFa\r\nb\r\n', '\uFEFFa\r\nnew\r\nb\r\n'],
  ['mixed endings', 'a\r\nb\n', 'a\r\nnew\r\nb\n'],
])('saving keeps %s, and the mode', async (_, before, after) => {
  const { authoring, notes, onDisk } = editor(before);
  chmodSync(onDisk, 0o750);
  const { text, version } = await authoring.readFile(notes);
  expect(text).toBe('a\nb\n');
  const saved = await authoring.writeFile({ ...notes, text: 'a\nnew\nb\n', basedOn: version });
  expect([readFileSync(onDisk, 'utf8'), statSync(onDisk).mode & 0o777]).toEqual([after, 0o750]);
  expect(await authoring.readFile(notes)).toEqual(saved);
});

test('any text that is saved unchanged keeps its bytes', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '語', '\n', '\r\n', '\r') });
  fc.assert(
    fc.property(texts, (text) => void expect(inStyleOf(text, withPlainEndings(text))).toBe(text)),
    { seed: 1 },
  );
});

test('a file that changed, went or appeared meanwhile is not written over', async () => {
  const { authoring, notes, onDisk } = editor();
  const mine = { ...notes, text: 'mine', basedOn: (await authoring.readFile(notes)).version };
  writeFileSync(onDisk, 'two\n');
  await expect(authoring.writeFile(mine)).rejects.toMatchObject({ code: 'changed_on_disk' });
  await expect(authoring.writeFile({ ...mine, basedOn: null })).rejects.toMatchObject({ code: 'exists' });
  expect(readFileSync(onDisk, 'utf8')).toBe('two\n');
  expect(await authoring.writeFile({ ...mine, text: 'two\n' })).toEqual(await authoring.readFile(notes));
  rmSync(onDisk);
  await expect(authoring.writeFile(mine)).rejects.toMatchObject({ code: 'changed_on_disk' });
  expect((await authoring.readFile(notes)).version).toBeNull();
});

test('renaming makes folders, and replaces nothing', async () => {
  const { authoring, path, notes } = editor();
  for (const to of ['README.md', 'tests', 'README.md/inner/notes.txt']) {
    await expect(authoring.renameFile({ ...notes, to })).rejects.toMatchObject({ code: 'exists' });
  }
  await expect(authoring.renameFile({ path, file: 'pyproject.toml', to: 'x' })).rejects.toMatchObject({
    code: 'main_file',
  });
  await authoring.renameFile({ ...notes, to: 'data/表 1.txt' });
  expect(readFileSync(join(path, 'data/表 1.txt'), 'utf8')).toBe('one\n');
  expect((await authoring.open({ path })).files).not.toContain('notes.txt');
});

test('an unsaved edit reaches the next host, and leaves the file alone', async () => {
  const { authoring, home, path, notes, onDisk } = editor();
  const edit = { text: 'half a\0thought', basedOn: 'v' };
  await authoring.keepEdit({ ...notes, edit });
  expect(await catalogHost({ home }).authoring.unsavedEdits({ path })).toEqual([['notes.txt', edit]]);
  expect(readFileSync(onDisk, 'utf8')).toBe('one\n');
  await authoring.keepEdit({ ...notes, edit: null });
  expect(await authoring.unsavedEdits({ path })).toEqual([]);
});

test('saving drops only the text that was saved, and not what another window typed since', async () => {
  const { authoring, path, notes } = editor();
  const basedOn = (await authoring.readFile(notes)).version;
  await authoring.keepEdit({ ...notes, edit: { text: 'newer', basedOn } });
  const { version } = await authoring.writeFile({ ...notes, text: 'older', basedOn });
  expect(await authoring.unsavedEdits({ path })).toEqual([['notes.txt', { text: 'newer', basedOn: version }]]);
  await authoring.writeFile({ ...notes, text: 'newer', basedOn: version });
  expect(await authoring.unsavedEdits({ path })).toEqual([]);
});

test('unsaved text follows a moved folder, and takes the place of no other', async () => {
  const { authoring, path, notes } = editor();
  const edit = { text: 'mine', basedOn: 'v' };
  await authoring.keepEdit({ ...notes, edit });
  const to = join(tempFolder(), 'moved');
  renameSync(path, to);
  expect(await authoring.stranded()).toEqual([{ path, files: ['notes.txt'] }]);
  await expect(authoring.relocate({ path, to: tempFolder() })).rejects.toMatchObject({ code: 'not_found' });
  await authoring.keepEdit({ ...notes, path: to, edit: { ...edit, text: 'other' } });
  await expect(authoring.relocate({ path, to })).rejects.toMatchObject({ code: 'exists' });
  await authoring.keepEdit({ ...notes, path: to, edit: null });
  await authoring.relocate({ path, to });
  expect([await authoring.unsavedEdits({ path: to }), await authoring.stranded()]).toEqual([[['notes.txt', edit]], []]);
});
