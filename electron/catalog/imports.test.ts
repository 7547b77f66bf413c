import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { layout } from '#shared/formats/typescript/layout';
import { LIMITS } from '#shared/limits';
import { bindCheckout, catalogHost, importing, states, within } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';
import { checkProgram } from './reading/check';

const CHECKOUT = { '.git/HEAD': '' };

async function read(files, program = 'src/a.program.ts', prepare = (_folder) => {}) {
  const folder = tempFolder(files);
  prepare(folder);
  const { source, report } = await checkProgram(await catalogHost().catalog.read(join(folder, program)));
  const errors = report.diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ file, line, column, code }) => `${file}:${line}:${column} ${code}`);
  return { keys: [...source.files.keys()], folder: source.folder, errors, report };
}

describe('reading', () => {
  test('a program is what it and its test import, each file once', async () => {
    const { keys, folder, errors } = await read({
      ...CHECKOUT,
      'package.json': '{}',
      'package-lock.json': '{}',
      'lib/index.ts': "\uFEFFimport '../src/語 one.js';\r\nexport * from './data.json';\r\n",
      'lib/data.json': '{}',
      ...within('src', {
        'a.program.ts': importing('./語 one', '../lib'),
        'a.test.ts': "import './fixtures/cases';",
        'a.test.yaml': 'tests: []',
        '語 one.ts': "import '../lib/';",
        'fixtures/cases.ts': '',
        'unused.ts': '',
        '.repertoire-built/program.js': 'planted',
      }),
    });
    expect(errors).toEqual([]);
    expect(folder).toBe('src');
    expect(keys).toEqual([
      '../lib/data.json',
      '../lib/index.ts',
      'a.program.ts',
      'a.test.ts',
      'a.test.yaml',
      'fixtures/cases.ts',
      '語 one.ts',
    ]);
  });

  test('only an import of a package brings the manifest and the lock', async () => {
    const around = { ...CHECKOUT, 'app/package.json': '{}', 'package.json': '{}', 'package-lock.json': '{}' };
    const keysWith = async (text) =>
      (await read({ ...around, 'app/src/a.program.ts': text }, 'app/src/a.program.ts')).keys;
    expect(await keysWith(importing('zod'))).toEqual(['../../package-lock.json', '../package.json', 'a.program.ts']);
    expect(await keysWith(`import type { Z } from 'zod';\n${importing('repertoire/program')}`)).toEqual([
      'a.program.ts',
    ]);
  });

  test.each([
    ['a Git checkout', { ...CHECKOUT, 'src/package.json': '{}' }, []],
    ['a package', { 'package.json': '{}' }, []],
    ['a nearer package', { 'package.json': '{}', 'src/package.json': '{}' }, ['a.program.ts:1:8 outside_source']],
    ['nothing', {}, ['a.program.ts:1:8 outside_source']],
  ])('a bare path reaches as far as %s around it', async (_, around, errors) => {
    expect((await read({ ...around, 'x.ts': '', 'src/a.program.ts': importing('../x') })).errors).toEqual(errors);
  });

  test.each([
    ['../../x', 'outside_source'],
    ['../node_modules/x', 'outside_source'],
    ['../.git/x', 'outside_source'],
    ['./.repertoire-built/program.js', 'outside_source'],
    ['./Helper', 'wrong_case'],
    ['./LIB/x', 'wrong_case'],
    ['.\\\\helper', 'unsafe_path'],
    ['./link', 'symlink'],
    ['./linked/x', 'symlink'],
  ])('%s is refused once, at the import', async (specifier, code) => {
    const files = {
      ...CHECKOUT,
      '.git/x.ts': '',
      'node_modules/x.ts': '',
      ...within('src', {
        'helper.ts': '',
        'lib/x.ts': '',
        '.repertoire-built/program.js': '',
        'a.program.ts': `\n${importing(specifier)}`,
      }),
    };
    const { keys, errors } = await read(files, undefined, (folder) => {
      symlinkSync('helper.ts', join(folder, 'src/link.ts'));
      symlinkSync('lib', join(folder, 'src/linked'));
    });
    expect([keys, errors]).toEqual([['a.program.ts'], [`a.program.ts:2:8 ${code}`]]);
  });

  test.each(['./helper.ts/x', `./${'x'.repeat(300)}`, './a\\0b', './folder.ts'])(
    '%s is simply not found',
    async (specifier) => {
      const { errors } = await read(
        within('src', { 'helper.ts': '', 'folder.ts/x': '', 'a.program.ts': importing(specifier) }),
      );
      expect(errors).toEqual([expect.stringContaining('a.program.ts:1:')]);
    },
  );

  test('two files that differ only in case, and too many files, are refused', async () => {
    const twins = await read(within('src', { 'x.ts': '', 'X.ts': '', 'a.program.ts': importing('./x', './X') }));
    expect(twins.errors).toEqual(['X.ts:1:1 wrong_case']);
    const chain = Array.from({ length: LIMITS.packageFiles }, (_, n) => [`${n}.ts`, `import './${n + 1}';`]);
    const many = await read(within('src', { ...Object.fromEntries(chain), 'a.program.ts': importing('./0') }));
    expect(many.errors).toEqual(['a.program.ts:1:1 package_too_large']);
  });

  test('in a bound checkout, a path reaches as far as the scan did', async () => {
    const host = catalogHost();
    const { path } = await bindCheckout(host, { 'x.ts': '', 'src/a.program.ts': importing('../x') }, ['a']);
    expect(await states(host)).toEqual(['a usable']);
    expect((await host.authoring.validate({ path: join(path, 'src/a.program.ts') })).ok).toBe(true);
  });
});

describe('scanning', () => {
  const digestOf = async ({ catalog }) => (await catalog.settled()).entries[0].facts.digest;

  test('it parses nothing again until a file that was looked for changes or appears', async () => {
    const first = catalogHost();
    const { path } = await bindCheckout(first, { 'a.program.ts': importing('./x'), 'x/index.ts': '' }, ['a']);
    const follow = vi.spyOn(layout.imports, 'follow');
    onTestFinished(() => follow.mockRestore());
    // Files that were written a moment ago have no stamp yet.
    await vi.waitFor(async () => {
      follow.mockClear();
      await first.catalog.refresh();
      expect(follow).not.toHaveBeenCalled();
    });
    const host = catalogHost({ home: first.home });
    writeFiles(path, { 'unrelated.ts': '' });
    const digests = new Set([await digestOf(host)]);
    expect(follow).not.toHaveBeenCalled();

    for (const change of [{ 'x/index.ts': '// edited' }, { 'x.ts': '' }, { 'a.test.ts': '' }]) {
      writeFiles(path, change);
      await host.catalog.refresh();
      digests.add(await digestOf(host));
    }
    expect(digests.size).toBe(4);
    rmSync(join(path, 'x.ts'));
    rmSync(join(path, 'x'), { recursive: true });
    await host.catalog.refresh();
    expect(await states(host)).toEqual(['a invalid']);
  });

  test('a file that programs share is judged afresh when it changes', async () => {
    const host = catalogHost();
    const programs = { 'a.program.ts': importing('./x'), 'b.program.ts': importing('./x') };
    const { path } = await bindCheckout(host, { ...programs, 'x.ts': '' });
    for (const [text, state] of [
      ["import 'node:fs';", 'invalid'],
      ['export {};', 'unauthorized'],
      ['export {;', 'invalid'],
    ]) {
      writeFiles(path, { 'x.ts': text });
      await host.catalog.refresh();
      expect(await states(host)).toEqual([`a ${state}`, `b ${state}`]);
    }
  });

  test('a resident host sees an import appear in a folder that the walk leaves out', async () => {
    const host = catalogHost({ resident: true });
    const { path } = await bindCheckout(host, { '.gitignore': 'made/', 'a.program.ts': importing('./made/deep/x') });
    expect(await states(host)).toEqual(['a invalid']);
    mkdirSync(join(path, 'made'));
    writeFiles(path, { 'made/deep/x.ts': '' });
    await expect.poll(() => states(host)).toEqual(['a unauthorized']);
    writeFiles(path, { 'made/deep/x.ts': 'export const (' });
    await expect.poll(() => states(host)).toEqual(['a invalid']);
  });
});
