import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { catalogHost, testedWorkflow, within } from '#test/catalog';
import { programSource, tempFolder } from '#test/files';
import { packageFiles } from '#test/python';
import { contentDigest } from '../../base/digest';
import { folderName } from '../published/publications';
import { readProgram } from './read';
import { isScopedPath } from './scoped-path';

const demo = (extra = {}) => join(tempFolder(within('demo', { ...packageFiles('demo'), ...extra })), 'demo');

async function codesAt(path: string) {
  return (await catalogHost().authoring.validate({ path })).diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ code, file }) => `${code} ${file}`);
}

test('a package holds its data, and none of what its format ignores', async () => {
  const path = demo({ '.env': 'KEY=1', '.git/HEAD': 'x', '.DS_Store': 'x', 'data/表.csv': 'a' });
  const { source } = await readProgram(catalogHost().formats, path);
  expect([...source.files.keys()].sort()).toEqual([...Object.keys(packageFiles('demo')), 'data/表.csv'].sort());
});

test('a single file brings its companions and no other neighbour', async () => {
  const folder = tempFolder({ ...testedWorkflow('a'), ...testedWorkflow('b') });
  const { source } = await readProgram(catalogHost().formats, join(folder, 'a.yaml'));
  expect([...source.files.keys()]).toEqual(['a.test.yaml', 'a.yaml']);
});

test('links, pipes and backslashes are diagnostics, and are never read', async () => {
  const path = demo({ 'a\\b.txt': '' });
  symlinkSync(tempFolder({ 'secret.txt': 's' }), join(path, 'outside'));
  execFileSync('mkfifo', [join(path, 'pipe')]);
  expect(await codesAt(path)).toEqual(['symlink outside', 'special_file pipe', 'unsafe_path a\\b.txt']);

  const link = join(tempFolder(), 'demo');
  symlinkSync(demo(), link);
  expect(await codesAt(link)).toEqual(['symlink pyproject.toml']);
});

test('a package past a limit is refused by name, unread', async () => {
  const { formats } = catalogHost();
  const large = demo({ 'huge.bin': '' });
  truncateSync(join(large, 'huge.bin'), 2 ** 33);
  const many = demo(Object.fromEntries(Array.from({ length: LIMITS.packageFiles }, (_, n) => [`data/${n}`, ''])));
  for (const [path, limit] of [
    [large, '64 MiB'],
    [many, '2,000 files'],
  ] as const) {
    const { source, problems } = await readProgram(formats, path);
    expect(problems).toMatchObject([{ code: 'package_too_large', message: expect.stringContaining(limit) }]);
    expect(source.files.size).toBe(0);
  }
});

test('the digest depends on names and bytes, and not on order', () => {
  const digest = (entry: string, files: Record<string, string>) => contentDigest(programSource(entry, files));
  expect(digest('p', { a: '1', b: '2' })).toBe(digest('p', { b: '2', a: '1' }));
  const others = [digest('p', { a: '1', b: '2' }), digest('q', { a: '1', b: '2' }), digest('p', { a: '12', b: '' })];
  expect(new Set(others).size).toBe(3);
});

test.each(['', '/a', 'a/', 'a//b', '../a', 'a/./b', 'a\\b', 'C:/a', 'a/.GIT/config'])(
  '%j is no scoped path',
  (path) => {
    expect(isScopedPath(path)).toBe(false);
  },
);

test('any name becomes one safe folder name of its own', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'./\\%:~a2E語 \0'), minLength: 1, maxLength: 200, size: 'max' });
  const name = fc.oneof(awkward, fc.constantFrom('..', '.git', 'con', 'NUL.txt', 'git~1'));
  fc.assert(
    fc.property(name, name, (a, b) => {
      const folder = folderName(a);
      expect(isScopedPath(folder) && !/[/: ]|^(con|nul)\b/i.test(folder) && Buffer.byteLength(folder) < 255).toBe(true);
      expect(folder === folderName(b)).toBe(a === b);
    }),
    { seed: 1 },
  );
});
