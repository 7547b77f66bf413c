import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractAll } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { git } from '../catalog';
import { ROOT } from '../environment';
import { tempFolder, writeFiles } from '../files';
import { copyWorkingTree, execute, expectWorkingInstallation, NPM_FLAGS, SLOW, startApp } from './checkout';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire package-')));
const checkout = join(scratch, 'checkout');
const project = join(scratch, 'project');
const installed = join(project, 'node_modules/repertoire');

// Packing builds, and that one build serves every test here.
beforeAll(async () => {
  copyWorkingTree(checkout);
  // Through a link to ours, electron-builder would not find what SQLite depends on.
  await execute(['npm', 'ci', '--ignore-scripts', ...NPM_FLAGS], checkout);
  await execute(['npm', 'pack', '--pack-destination', scratch], checkout);
  writeFiles(project, { 'package.json': '{"type": "module"}' });
  await execute(['npm', 'install', '--ignore-scripts', ...NPM_FLAGS, `../repertoire-${version}.tgz`], project);
}, SLOW);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const shippedResources = (...except) =>
  git(checkout, 'ls-files', 'resources', ...except.map((folder) => `:!resources/${folder}`)).split('\n');

test('the tarball works outside the checkout, with every resource and only its two dependencies', async () => {
  await expectWorkingInstallation(join(project, 'node_modules/.bin/repertoire'));
  expect(shippedResources('python/tests').filter((file) => !existsSync(join(installed, file)))).toEqual([]);
  expect(readdirSync(join(project, 'node_modules')).filter((name) => name.startsWith('@'))).toEqual([
    '@esbuild',
    '@photostructure',
  ]);
});

test("the library's documented examples compile in a strict project, and print what they say", async () => {
  const page = readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
  const examples = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  expect(examples).not.toEqual([]);
  const compilerOptions = {
    ...{ strict: true, module: 'nodenext', target: 'es2022', lib: ['es2022'], skipLibCheck: false },
    ...{ types: ['node'], typeRoots: [join(ROOT, 'node_modules/@types')] },
  };
  writeFiles(project, {
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts'] }),
    'misuse.ts': `import { createHost } from 'repertoire';
      // @ts-expect-error: the types are real, so this cannot compile.
      createHost({ inMemory: true }).run({ program: 42 });`,
    'misuse.program.ts': `import { llm } from 'repertoire/program';
      import { expect } from 'repertoire/test';
      const label: 'bug' | 'question' = await llm('It crashes', { choices: ['bug', 'question'] });
      // @ts-expect-error: so are those that a program and its tests import.
      expect(label).toBeAnything();`,
    ...Object.fromEntries(examples.map((code, index) => [`example${index}.ts`, code])),
  });
  await execute([process.execPath, join(ROOT, 'node_modules/typescript7/bin/tsc')], project);

  for (const [index, code] of examples.entries()) {
    const promised = [...code.matchAll(/; \/\/ (.*\n)/g)].map(([, line]) => line).join('');
    expect(await execute([process.execPath, `example${index}.js`], project, { FORCE_COLOR: '0' })).toBe(promised);
  }
});

test('the packed app has hardened fuses, keeps its resources outside the archive, and works', {
  timeout: SLOW,
}, async () => {
  // In place of Electron's binary: only the marker that precedes its fuses, their version and count, and nine that are on.
  const electronDist = tempFolder({ electron: `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09${'1'.repeat(9)}` });
  // In place of the AppImage's tools, which are a download: they keep the two files that start the app.
  const tools = tempFolder({
    mksquashfs: '#!/bin/sh\ncp AppRun *.desktop "$APPIMAGE_TOOLS_PATH" && : >"$2"',
    'desktop-file-validate': '',
    [`runtimes/runtime-${process.arch}`]: 'runtime',
    [`lib/${process.arch}/none`]: '',
  });
  chmodSync(join(tools, 'mksquashfs'), 0o755);
  const build = ['npx', '--no', '--', 'electron-builder', '--linux', 'AppImage', `-c.electronDist=${electronDist}`];
  // With VITEST set, the builder takes it for one of its own tests, and links files in place of copying them.
  await execute(build, checkout, { APPIMAGE_TOOLS_PATH: tools, VITEST: undefined });
  expect(readFileSync(join(tools, 'AppRun'), 'utf8')).toBe(readFileSync(join(ROOT, 'scripts/AppRun'), 'utf8'));
  expect(readFileSync(join(tools, 'repertoire-app.desktop'), 'utf8')).toMatch(/^Exec=AppRun %U$/m);
  const [unpacked] = readdirSync(join(checkout, 'release')).filter((name) => name.endsWith('-unpacked'));
  const app = join(checkout, 'release', unpacked);

  const wire = await getCurrentFuseWire(join(app, 'repertoire-app'));
  expect(Object.keys(FuseV1Options).filter((name) => wire[FuseV1Options[name]] === '0'.charCodeAt(0))).toEqual([
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
  ]);

  // Node cannot read an archive, so a folder of the same name stands in, without what no other program can reach.
  const root = join(scratch, 'packed/app.asar');
  extractAll(join(app, 'resources/app.asar'), root);
  expect(readdirSync(join(root, 'node_modules/@esbuild'))).toEqual([`${process.platform}-${process.arch}`]);
  for (const folder of ['resources', 'node_modules/@esbuild']) rmSync(join(root, folder), { recursive: true });
  renameSync(join(app, 'resources/app.asar.unpacked'), `${root}.unpacked`);
  const resources = shippedResources('python/tests', 'icons', 'completion');
  expect(resources.filter((file) => !existsSync(join(`${root}.unpacked`, file)))).toEqual([]);
  const { main } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect([main, 'out/shell/preload.cjs'].filter((file) => !existsSync(join(root, file)))).toEqual([]);
  await expectWorkingInstallation(process.execPath, join(root, 'out/repertoire.cjs'));
});

test('refreshing a checkout that has moved rebuilds it, moves its binding, and replaces the open app', {
  timeout: SLOW,
}, async () => {
  const home = tempFolder();
  const repertoire = async (...args) =>
    JSON.parse(
      await execute([join(project, 'node_modules/.bin/repertoire'), ...args, '--json'], project, {
        REPERTOIRE_HOME: home,
      }),
    );
  await repertoire('sources', 'bind', checkout);
  const { sources } = await repertoire('sources', 'list');
  const old = await startApp([join(project, 'node_modules/.bin/repertoire')], home);

  const moved = join(scratch, 'moved');
  renameSync(checkout, moved);
  onTestFinished(() => renameSync(moved, checkout));
  const page = readFileSync(join(moved, 'renderer/index.html'), 'utf8');
  writeFiles(moved, {
    '.local/checkout-path': checkout,
    'renderer/index.html': page.replace('<title>', '<title>New '),
  });

  const { url } = await startApp([join(moved, 'scripts/refresh-local-app.sh')], home);
  expect(await old.exited).toEqual([0, null]);
  expect(await (await fetch(url)).text()).toContain('<title>New ');
  expect((await repertoire('sources', 'list')).sources).toMatchObject([{ id: sources[0].id, path: moved }]);
});
