import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { programSource } from '#test/files';
import { keyOf, placeOf } from '../source-paths';
import { manifestOf, resolveImport } from './modules';

const sourceOf = (keys, folder) => ({
  ...programSource('a.program.ts', Object.fromEntries(keys.map((key) => [key, '']))),
  folder,
});

test('a relative import means the file that it means to TypeScript', () => {
  const endings = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mts', '.d.mts', '.mjs', '.cts', '.cjs', '.json'];
  const places = ['app/src/x', 'app/src/x/index', 'app/src/index', 'app/index', 'app/x', 'app/src/x.v2'].flatMap(
    (stem) => endings.map((ending) => stem + ending),
  );
  const written = ['', '/', '/index', '.v2', ...endings];
  const specifiers = [
    '.',
    './',
    '..',
    ...['./x', '../x', '../src/x', './no/../x'].flatMap((stem) => written.map((end) => stem + end)),
  ];
  const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, allowJs: true, resolveJsonModule: true };
  for (const present of fc.sample(fc.subarray(places, { maxLength: 20 }), { seed: 18, numRuns: 100 })) {
    const source = sourceOf(
      present.map((place) => keyOf({ folder: 'app/src' }, place)),
      'app/src',
    );
    const disk = { fileExists: (path) => present.includes(path.slice(1)), readFile: () => undefined };
    for (const specifier of specifiers) {
      const key = resolveImport(source, source.entry, specifier, 'types');
      const theirs = ts.resolveModuleName(specifier, '/app/src/a.program.ts', options, disk).resolvedModule;
      expect(key && `/${placeOf(source, key)}`, `${specifier} among ${present}`).toBe(theirs?.resolvedFileName);
    }
  }
});

test('code is the JavaScript beside a declaration', () => {
  const source = sourceOf(['x.js', 'x.d.ts', 'y.d.ts']);
  const found = ['./x', './y', 'x'].map((specifier) => resolveImport(source, source.entry, specifier));
  expect(found).toEqual(['x.js', 'y.d.ts', undefined]);
});

test('the manifest is the nearest, and its lock may lie at the top of a workspace', () => {
  const keys = ['../package.json', '../../../package.json', '../../../package-lock.json', 'package-lock.json'];
  expect(manifestOf(sourceOf(keys, 'packages/app/src'))).toEqual({
    manifest: '../package.json',
    lock: '../../../package-lock.json',
    workspace: 'packages/app',
  });
  expect(manifestOf(sourceOf(['package.json']))).toEqual({ manifest: 'package.json', workspace: '' });
  expect(manifestOf(sourceOf(['lib/package.json']))).toBeUndefined();
});
