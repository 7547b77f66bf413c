import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogHost, finish, git, testedWorkflow } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';
import { asVersion3 } from './git-index';
import { repositoryOf } from './publications';

async function published() {
  const host = catalogHost();
  const folder = tempFolder();
  function publish(value: string, replace = true) {
    writeFiles(folder, testedWorkflow('a', value));
    return finish(host.authoring.publish({ path: join(folder, 'a.yaml'), replace }));
  }
  await publish('one', false);
  return { publish, repository: repositoryOf(host.home, 'a') };
}

test.each([
  ['version 4', ['--index-version', '4']],
  ['version 3', ['--skip-worktree', 'a.test.yaml']],
])('publishing goes on after Git has written an index of %s', async (_, change) => {
  const { publish, repository } = await published();
  git(repository, 'update-index', ...change);
  const { revision } = await publish('two');
  expect([git(repository, 'rev-parse', 'HEAD'), git(repository, 'status', '--porcelain')]).toEqual([revision, '']);
});

test('a change that is only staged in such an index is still not published over', async () => {
  const { publish, repository } = await published();
  writeFiles(repository, testedWorkflow('a', 'staged'));
  git(repository, 'add', 'a.yaml');
  writeFiles(repository, testedWorkflow('a', 'one'));
  git(repository, 'update-index', '--index-version', '4');
  await expect(publish('two')).rejects.toMatchObject({
    code: 'dirty_destination',
    message: expect.stringContaining('changes in a.yaml.'),
  });
});

test('a split index is refused with its remedy, before anything changes', async () => {
  const { publish, repository } = await published();
  git(repository, 'update-index', '--split-index');
  await expect(publish('two')).rejects.toThrow('git update-index --no-split-index');
  git(repository, 'update-index', '--no-split-index');
  await publish('two');
  expect(git(repository, 'rev-list', '--count', 'HEAD')).toBe('2');
});

test('Git reads the same entries from a converted index, whatever the paths, and without a checksum', () => {
  const part = fc.constantFrom('a', 'ab', 'é 表', 'x'.repeat(200));
  const paths = fc.uniqueArray(
    fc.array(part, { maxLength: 3 }).map((parts) => [...parts, 'file'].join('/')),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(paths, (files) => {
      const folder = tempFolder(Object.fromEntries(files.map((file) => [file, file])));
      git(folder, 'init', '--quiet');
      git(folder, '-c', 'index.version=4', 'add', '--all');
      const [index, entries] = [join(folder, '.git/index'), git(folder, 'ls-files', '--stage')];
      const bytes = readFileSync(index);
      expect(bytes.readUInt32BE(4)).toBe(4);
      writeFileSync(index, asVersion3(bytes.fill(0, bytes.length - 20)));
      expect(git(folder, 'ls-files', '--stage')).toBe(entries);
    }),
    { seed: 1, numRuns: 15 },
  );
});
