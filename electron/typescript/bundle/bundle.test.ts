import childProcess from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { build, bundleOf } from '#shared/formats/typescript/built';
import { MAIN, outputOf, testBundler } from '#test/bundles';
import { programSource, tempFolder } from '#test/files';
import { npmPackage, realPackages } from '#test/mock-registry';
import { loadEsbuild } from './esbuild';

describe("an author's files", () => {
  test('are joined and shaken, with async lowered, and the map leads back to each line', async () => {
    const { bundle } = await testBundler();
    const { code, map } = await bundle({
      [MAIN]: "\ufeffimport { used } from './lib ü/x.js';\r\nexport default async () => await used();",
      'lib ü/x.ts':
        "import data from '../../data.json';\nexport const unused = () => 1;\nexport const used = () =>\n  data.n + 40;",
      '../data.json': '\ufeff{"n": 2}',
    });
    expect(code).not.toMatch(/unused|\bawait\b|\basync\b/);
    expect(await outputOf({ code, map })).toBe(42);
    const lines = code.split('\n');
    const line = lines.findIndex((text) => text.includes('40'));
    const place = originalPositionFor(new TraceMap(map), { line: line + 1, column: lines[line].indexOf('40') });
    expect(place).toMatchObject({ source: 'lib ü/x.ts', line: 4, column: 11 });
  });

  test.each([
    ["\nconst é = 'é' +;", /^main\.program\.ts:2:16: Unexpected ";"\.$/],
    ['export default () => {', /^main\.program\.ts:1:23: Unexpected end of file/],
    [
      "import { b } from './a';\nexport default b;",
      /^main\.program\.ts:1:10: No matching export in "a\.ts" for import "b"/,
    ],
    ["import './gone';", /^main\.program\.ts:1:8: There is no file "\.\/gone"/],
    ["import '/etc/hostname';", /1:8: "\/etc\/hostname" is neither a package nor a relative path/],
    ["import 'https://example.com/a.js';", /is neither a package nor a relative path/],
    ["require('greet');", /1:9: A package cannot be loaded with require/],
    ["export default (name) => import('./' + name + '.json');", /1:33: A file whose name is computed/],
    ["export default (name) => require('../' + name);", /1:34: A file whose name is computed/],
  ])('%j fails at its place', async (text, message) => {
    const { bundle } = await testBundler();
    await expect(bundle({ [MAIN]: text, 'a.ts': 'export const a = 1;' })).rejects.toThrow(message);
  });

  test('a map that a comment names is not read from the disk', async () => {
    const outside = JSON.stringify({ version: 3, sources: ['secret.ts'], names: [], mappings: 'AAAA' });
    const url = pathToFileURL(join(tempFolder({ 'a.map': outside }), 'a.map'));
    const { map } = await (await testBundler()).bundle(`export default () => 1;\n//# sourceMappingURL=${url}`);
    expect(JSON.parse(map).sources).toEqual([MAIN]);
  });

  test('a test imports the program, and holds no copy of it', async () => {
    const { bundle } = await testBundler();
    const files = { [MAIN]: "export default () => 'own';", 'main.test.ts': "import p from './main.program';\np();" };
    const { code } = await bundle(files, 'main.test.ts');
    expect(code).toContain('from "repertoire:program"');
    expect(code).not.toContain('own');
  });
});

test('the bundler starts again after its process has died', async () => {
  const { bundle } = await testBundler();
  await loadEsbuild().stop();
  const spawn = vi.spyOn(childProcess, 'spawn');
  onTestFinished(() => spawn.mockRestore());
  await bundle('export default () => 1;');
  const child = spawn.mock.results[0].value;
  child.kill('SIGKILL');
  await once(child, 'close');
  await expect(bundle('export default () => 2;')).rejects.toThrow('The bundler stopped');
  expect(await outputOf(await bundle('export default () => 2;'))).toBe(2);
});

describe('a built source', () => {
  test('gives its bundle back with no bundler, and a bundle that it came with is replaced', async () => {
    const { port } = await testBundler();
    const source = programSource(MAIN, { [MAIN]: 'export default () => 1;', '.repertoire-built/program.js': 'forged' });
    expect(await outputOf(await bundleOf({}, await build(port, source, {}), {}))).toBe(1);
  });

  test('is cached, made again when the cache is damaged, and old bundles are swept', async () => {
    const { bundle, home } = await testBundler();
    const first = await bundle('export default () => 1;');
    const folder = join(home, 'typescript', 'bundles');
    const [name] = readdirSync(folder);
    writeFileSync(join(folder, name), 'torn');
    for (const old of ['old', '.half.tmp']) {
      writeFileSync(join(folder, old), '');
      utimesSync(join(folder, old), 0, 0);
    }
    expect(await (await testBundler([], { home })).bundle('export default () => 1;')).toEqual(first);
    expect(readdirSync(folder)).toEqual([name]);
  });
});

describe('packages', () => {
  const esm = { type: 'module' };
  const importing = (specifier) => `import found from '${specifier}';\nexport default () => found;`;
  const [yes, no] = ["module.exports = 'yes';", "module.exports = 'no';"];

  test.each([
    ['main without its extension', 'p', { 'lib/a.js': yes }, { main: './lib/a' }],
    ['a folder as main', 'p', { 'lib/index.js': yes, 'index.js': no }, { main: 'lib/' }],
    [
      'module before main',
      'p',
      { 'm.js': "export default 'yes';", 'index.js': no },
      { module: 'm.js', main: 'index.js' },
    ],
    ['the browser entry', 'p', { 'b.js': yes, 'index.js': no }, { browser: 'b.js', main: 'index.js' }],
    ['a replaced file', 'p', { 'b.js': yes, 'index.js': no }, { browser: { './index.js': './b.js' } }],
    [
      'a replaced name',
      'p',
      { 'index.js': "module.exports = require('os');", 'b.js': yes },
      { browser: { os: './b' } },
    ],
    ['an emptied name', 'p', { 'index.js': "module.exports = require('fs').x ?? 'yes';" }, { browser: { fs: false } }],
    [
      'conditions',
      'p',
      { 'w.js': yes, 'n.js': no },
      { exports: { node: './n.js', worker: './w.js', default: './n.js' } },
    ],
    ['a pattern', 'p/a/b', { 'dist/a/b.js': yes }, { exports: { './*': { import: './dist/*.js' } } }],
    ['a folder with a package.json', 'p/sub', { 'sub/package.json': '{"main":"../a.js"}', 'a.js': yes }, {}],
    ['JSON', 'p/a.json', { 'a.json': '"yes"' }, {}],
    [
      'a private name',
      'p',
      { 'index.js': "module.exports = require('#a');", 'a.js': yes },
      { imports: { '#a': './a.js' } },
    ],
    ['its own name', 'p', { 'index.js': "module.exports = require('p/a');", 'a.js': yes }, {}],
    [
      'a bundled dependency',
      'p',
      {
        'index.js': "module.exports = require('q');",
        'node_modules/q/package.json': '{}',
        'node_modules/q/index.js': yes,
      },
      {},
    ],
    [
      'CommonJS from a module, as Node imports it',
      'p',
      {
        'index.js': "import a from './a.cjs';\nexport default a.default;",
        'a.cjs': "exports.__esModule = true; exports.default = 'yes';",
      },
      esm,
    ],
    ['Node, tried for', 'p', { 'index.js': `try { require('fs'); ${no} } catch { ${yes} }` }, {}],
    [
      'Node, in a part that is not used',
      'p',
      {
        'index.js': "export { default } from './a.js';\nexport * from './disk.js';",
        'a.js': "export default 'yes';",
        'disk.js': "import fs from 'node:fs';\nexport const read = fs.readFileSync;",
      },
      { ...esm, sideEffects: false },
    ],
    [
      'only the listed side effects',
      'p',
      {
        'index.js': "import './lib/set.js';\nimport './lib/unset.js';\nexport default globalThis.mark;",
        'lib/set.js': "globalThis.mark = 'yes';",
        'lib/unset.js': "globalThis.mark = 'no';",
      },
      { ...esm, sideEffects: ['set.js'] },
    ],
  ])('finds %s', async (_, specifier, files, fields) => {
    const { bundle } = await testBundler([npmPackage('p@1.0.0', files, fields)]);
    expect(await outputOf(await bundle(importing(specifier)))).toBe('yes');
  });

  test('each gets its own version, only what is reached is installed, and all is the same on another machine', async () => {
    const needs = { dependencies: { b: '^1', idle: '^1', repertoire: '*' }, optionalDependencies: { native: '^1' } };
    const packages = [
      npmPackage(
        'a@1.0.0',
        { 'index.js': "/*! Kept */\nmodule.exports = require('b');", LICENSE: 'Terms\r\n*/ of a' },
        needs,
      ),
      { ...npmPackage('b@1.0.0', { 'index.js': 'module.exports = 1;' }), at: 'node_modules/a/node_modules/b' },
      npmPackage('b@2.0.0', { 'index.js': 'module.exports = 2;' }, { license: 'MIT' }),
      ...['idle', 'native', 'repertoire'].map((name) => npmPackage(`${name}@1.0.0`, {})),
    ];
    const text = "import a from 'a';\nimport b from 'b';\nexport default () => [a, b];";
    const [here, there] = [await testBundler(packages), await testBundler(packages)];
    const bundle = await here.bundle(text);
    expect(await outputOf(bundle)).toEqual([1, 2]);
    expect(here.registry.requests.toSorted()).toEqual(['/a/-/a-1.0.0.tgz', '/b/-/b-1.0.0.tgz', '/b/-/b-2.0.0.tgz']);
    expect(bundle.code).toContain('! Kept');
    expect(bundle.code).toContain('// a@1.0.0\n//\n// Terms\n// */ of a\n');
    expect(bundle.code).toContain('// b@2.0.0 (MIT)');
    expect(JSON.parse(bundle.map).sources).toContain('node_modules/b@1.0.0/index.js');
    expect(await there.bundle(text)).toEqual(bundle);
    expect(bundle.code + bundle.map).not.toContain(process.cwd());
  });

  test.each([
    [
      "import 'node:net';\nimport { connect } from 'net';\nconnect();",
      'package_needs_node',
      'inner@1.0.0 needs Node: it imports "net" (index.js)',
    ],
    ["import { a } from './a.node';\na();", 'package_needs_node', 'it holds compiled code (a.node)'],
    ["import { a } from '../../outside.js';\na();", 'unresolved_import', 'which is not in its archive'],
    ["import { a } from 'stranger';\na();", 'unresolved_import', 'Install stranger'],
    ["import { a } from './b.js';\na();", 'build_failed', 'No matching export in "node_modules/inner@1.0.0/b.js"'],
    ['\nlet let;', 'build_failed', 'In node_modules/inner@1.0.0/index.js:2: '],
  ])("%j in a dependency is explained at the author's import", async (text, code, part) => {
    const { bundle } = await testBundler([
      npmPackage('outer@1.0.0', { 'index.js': "import 'inner';" }, { dependencies: { inner: '^1' } }),
      npmPackage('inner@1.0.0', { 'index.js': text, 'a.node': '', 'b.js': 'export {};' }, esm),
    ]);
    const failure = await bundle("\nimport 'outer';").catch((error) => error);
    expect(failure).toMatchObject({ code, message: expect.stringMatching(/^main\.program\.ts:2:8: /) });
    expect(failure.message).toContain(part);
  });

  test('nothing is installed for an import of types, or for a program with a fault of its own', async () => {
    const { bundle, registry } = await testBundler([
      npmPackage('p@1.0.0', { 'index.js': "export { default } from 'peer';" }, esm),
      npmPackage('peer@1.0.0', { 'index.js': yes }),
    ]);
    await expect(bundle(`${importing('p')}\nimport './gone';`)).rejects.toThrow('There is no file');
    expect(registry.requests).toEqual([]);
    const typed = `import { Kind } from 'peer';\nlet kind: Kind;\n${importing('p')}`;
    await expect(bundle(typed)).rejects.toThrow("add import 'peer' to the program");
    expect(registry.requests).toEqual(['/p/-/p-1.0.0.tgz']);
    expect(await outputOf(await bundle(`import 'peer';\n${importing('p')}`))).toBe('yes');
  });

  test('a file may be tried for by a computed name, and no install script is run', async () => {
    const folder = tempFolder();
    const script = `touch "${join(folder, 'ran')}"`;
    const scripts = Object.fromEntries(['preinstall', 'install', 'postinstall', 'prepare'].map((at) => [at, script]));
    const text = `exports.later = (name) => import(/* lazy */ \`../\${name}.js\`);
try { require('./locale/' + globalThis.language); } catch { ${yes} }`;
    const { bundle } = await testBundler([npmPackage('p@1.0.0', { 'index.js': text }, { scripts })]);
    expect(await outputOf(await bundle(importing('p')))).toBe('yes');
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a package that requires Node says so when that line is reached', async () => {
    const { bundle } = await testBundler([npmPackage('p@1.0.0', { 'index.js': "module.exports = require('fs');" })]);
    await expect(outputOf(await bundle(importing('p')))).rejects.toThrow('p@1.0.0 needs Node: it imports "fs"');
  });

  test('zod is shaken however it is imported, and lines keep their numbers', async () => {
    const { bundle } = await testBundler(realPackages('zod'));
    const text = "import {\n  z,\n  type ZodType,\n  ZodError as E,\n} from 'zod';\nimport y from 'zod/v4';\n";
    const { code, map } = await bundle(`${text}export default () => z.string().safeParse(y.int()).error instanceof E;`);
    expect(await outputOf({ code, map })).toBe(true);
    expect(JSON.parse(map).sources.filter((name) => name.includes('locales/'))).toEqual([
      expect.stringMatching(/en\.js$/),
    ]);
    await expect(bundle(`${text}import './gone';`)).rejects.toThrow('main.program.ts:7:8');
  });
});
