import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { onceLetGo, renameDurably, writeDurably, writeDurablySync } from './durable';

const modeOf = (path) => statSync(path).mode & 0o777;
const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

test.each([
  ['text', () => 'né\r\n'],
  ['bytes', () => Buffer.from('né\r\n')],
  ['a stream', () => Readable.from(['n', Buffer.from('é\r\n')])],
])('%s replaces the file, with the very mode that was asked for', async (_, content) => {
  const folder = tempFolder({ a: 'old' });
  await writeDurably(join(folder, 'a'), content(), { mode: 0o666 });
  expect(contentsOf(folder)).toEqual({ a: 'né\r\n' });
  expect(modeOf(join(folder, 'a'))).toBe(0o666);
});

test('a stream that fails midway leaves the old file and nothing else', async () => {
  const folder = tempFolder({ a: 'old' });
  async function* failing() {
    yield 'half';
    throw new Error('cut off');
  }
  await expect(writeDurably(join(folder, 'a'), failing())).rejects.toThrow('cut off');
  expect(contentsOf(folder)).toEqual({ a: 'old' });
});

test.each([
  ['writeDurably', (path) => writeDurably(path, 'new', { mode: 0o600 })],
  ['writeDurablySync', async (path) => writeDurablySync(path, 'new', 0o600)],
])('%s keeps a file private, and leaves nothing behind when it is refused', async (_, write) => {
  const folder = tempFolder({ a: 'old', 'taken/b': '' });
  await write(join(folder, 'a'));
  expect([readFileSync(join(folder, 'a'), 'utf8'), modeOf(join(folder, 'a'))]).toEqual(['new', 0o600]);
  await expect(write(join(folder, 'taken'))).rejects.toMatchObject({ code: 'EISDIR' });
  await expect(write(join(folder, 'missing/a'))).rejects.toMatchObject({ code: 'ENOENT' });
  expect(readdirSync(folder).sort()).toEqual(['a', 'taken']);
});

test('a rename makes the folders that it needs', async () => {
  const folder = tempFolder({ a: 'moved' });
  await renameDurably(join(folder, 'a'), join(folder, 'x/y/b'));
  expect([readdirSync(folder), contentsOf(join(folder, 'x/y'))]).toEqual([['x'], { b: 'moved' }]);
});

test.each([
  ['win32', 'EPERM', 'moved'],
  ['win32', 'EBUSY', 'moved'],
  ['win32', 'ENOENT', 'ENOENT'],
  ['linux', 'EPERM', 'EPERM'],
])('on %s, a rename that is twice refused with %s ends as %s', async (platform, code, outcome) => {
  let refusals = 2;
  async function move() {
    if (refusals-- > 0) throw Object.assign(new Error(code), { code, syscall: 'rename' });
  }
  const moved = onceLetGo(move, platform).then(() => 'moved');
  expect(await moved.catch((error) => error.code)).toBe(outcome);
});
