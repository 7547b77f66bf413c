import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '#test/files';
import { findExecutable } from './executables';

test('only a file that can be run is found, in the first folder of the given PATH that has one', () => {
  const root = tempFolder({ 'a/tool': '', 'b/tool/inside': '', 'c/tool': '', 'd/tool': '' });
  for (const folder of ['c', 'd']) chmodSync(join(root, folder, 'tool'), 0o755);
  const env = { PATH: ['a', 'b', 'c', 'd'].map((folder) => join(root, folder)).join(':') };
  expect(findExecutable('tool', env)).toBe(join(root, 'c/tool'));
  expect(findExecutable(join(root, 'd/tool'), {})).toBe(join(root, 'd/tool'));
  expect(findExecutable(join(root, 'a/tool'), env)).toBeUndefined();
  expect(findExecutable('sh', env)).toBeUndefined();
  expect(findExecutable('sh', {})).toBeUndefined();
  expect(findExecutable('tool', { PATH: relative('.', join(root, 'c')) })).toBeUndefined();
});

test('on Windows, Path and PATHEXT decide, and the current folder does not', async () => {
  const root = tempFolder({ 'node/npm': '', 'node/npm.cmd': '', 'git/git.exe': '', 'work/git.exe': '' });
  // The library reads the platform as it loads.
  const { cache } = createRequire(import.meta.url);
  for (const path of Object.keys(cache)) if (/node_modules\/(which|isexe)\//.test(path)) delete cache[path];
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.spyOn(process, 'cwd').mockReturnValue(join(root, 'work'));
  onTestFinished(() => vi.restoreAllMocks());
  vi.doMock('which', () => ({ default: createRequire(import.meta.url)('which') }));
  vi.resetModules();
  const { findExecutable } = await import('./executables');

  // Lists keep this system's separator.
  const env = { Path: `"${root}/node":${root}/git`, PathExt: '.EXE:.CMD' };
  expect(findExecutable('npm', env)).toBe(join(root, 'node/npm.cmd'));
  expect(findExecutable('git', env)).toBe(join(root, 'git/git.exe'));
  expect(findExecutable('git.exe', env)).toBe(join(root, 'git/git.exe'));
  expect(findExecutable('npm', { ...env, PathExt: '.EXE' })).toBeUndefined();
});
