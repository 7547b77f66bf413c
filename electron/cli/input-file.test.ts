import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { spawnCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { readJson } from './input-file';

const fileOf = (content) => join(tempFolder({ 'in put.json': content }), 'in put.json');
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test('a byte-order mark and Windows line ends change nothing', async () => {
  expect(await readJson(fileOf('\uFEFF{\r\n"name": "Zoë [["\r\n}\r\n'))).toEqual({ name: 'Zoë [[' });
});

test('a file is read up to each limit', async () => {
  expect(await readJson(fileOf('1'.padEnd(LIMITS.valueBytes)))).toBe(1);
  expect(JSON.stringify(await readJson(fileOf(nested(LIMITS.nesting))))).toBe(nested(LIMITS.nesting));
});

test.each([
  ['It is not UTF-8 text. Save it as UTF-8.', Buffer.from('\uFEFF{}', 'utf16le')],
  ['It is not JSON', '{"a": 1,}'],
  ['the limit of 128 levels', nested(LIMITS.nesting + 1)],
])('refuses with "%s"', async (message, content) => {
  await expect(readJson(fileOf(content))).rejects.toThrow(message);
});

test('a file past the limit on size is refused without being read to its end', async () => {
  const file = fileOf('');
  truncateSync(file, 2 ** 32);
  await expect(readJson(file)).rejects.toThrow('larger than the limit of 16 MiB');
});

test('"-" reads a pipe to its end', async () => {
  const cwd = tempFolder({ 'a.csv': 'a,b\n1,2\n' });
  const child = spawnCli(['run', 'csv_check', '--input', '-'], { home: tempFolder(), cwd });
  child.stdin.end(`{${' '.repeat(1_000_000)}"task": "a.csv"}`);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  expect(output).toContain('1 row, 2 columns');
});
