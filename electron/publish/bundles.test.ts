import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { bindCheckout, catalogHost, commitAll, finish, git, idsOf, states } from '#test/catalog';
import { runCli } from '#test/cli';
import { tempFolder, writeFiles } from '#test/files';
import { npmPackage, projectFiles, startMockRegistry } from '#test/mock-registry';
import { failsWith, settle } from '#test/runs';
import { restoreBackup } from '../backup/restore';
import { contentDigest } from '../base/digest';
import { repositoryOf } from '../catalog/published/publications';
import { packSnapshot, unpackSnapshots } from '../runs/temporal/packing';
import { CACHE_FOLDER } from '../typescript/packages/cache';

const greet = (version, word) => npmPackage(`greet@${version}`, { 'index.js': `export default '${word}';` });
const [HELLO, HOWDY] = [greet('1.0.0', 'Hello'), greet('2.0.0', 'Howdy')];
const BUILT = '.repertoire-built/program.js';
const BUNDLE = `src/${BUILT}`;

const FILES = {
  'lib/line.ts': "import word from 'greet';\nexport const line = word + ', you';\n",
  'src/hi.program.ts': "import { line } from '../lib/line.js';\n/** Greets. */\nexport default () => ({ line });\n",
  'src/hi.test.ts': `import { expect, test } from 'repertoire/test';
import hi from './hi.program';
test('greets', async () => expect((await hi()).line).toContain('you'));
`,
  ...projectFiles([HELLO]),
};

async function checkout(more = {}) {
  const registry = await startMockRegistry([HELLO, HOWDY]);
  const host = catalogHost({ env: registry.env });
  const { path: folder } = await bindCheckout(host, { ...FILES, ...more });
  const path = join(folder, 'src/hi.program.ts');
  const publish = (options = {}) => finish(host.authoring.publish({ path, ...options }));
  const forgetPackages = () => {
    registry.stop();
    rmSync(join(host.home, CACHE_FOLDER), { recursive: true });
  };
  return { registry, host, folder, path, publish, forgetPackages, repository: repositoryOf(host.home, 'hi') };
}

const run = (host, program) => settle(host, host.runs.start({ program, input: {}, workdir: tempFolder() }));
const outputOf = async (host, name) => (await run(host, { name })).output;

describe('consent', () => {
  test('nothing is installed until a program is authorized and run, and an upgrade asks again', async () => {
    const { registry, host, folder, path } = await checkout();
    await host.authoring.validate({ path });
    await host.authoring.propose({ path });
    await failsWith(run(host, { name: 'hi' }), 'unauthorized');
    const authorized = await runCli(['sources', 'authorize', 'hi'], { home: host.home, env: registry.env });
    expect(authorized.stdout).toContain('hi uses the package greet@1.0.0');
    expect(await host.catalog.use({ name: 'hi' })).toMatchObject({ packages: ['greet@1.0.0'] });
    expect(registry.requests).toEqual([]);
    expect(await outputOf(host, 'hi')).toEqual({ line: 'Hello, you' });

    registry.requests.length = 0;
    writeFiles(folder, projectFiles([HOWDY]));
    await expect(run(host, { name: 'hi' })).rejects.toThrow('it now asks for the package greet@2.0.0.');
    await host.catalog.refresh();
    const { programIds } = await idsOf(host, 'hi');
    const shown = { [programIds[0]]: { name: 'hi', abilities: [], packages: ['greet@1.0.0'] } };
    await failsWith(host.sources.authorize({ programIds, shown }), 'changed');
    expect(registry.requests).toEqual([]);
    await host.sources.authorize({ programIds });
    expect(await outputOf(host, 'hi')).toEqual({ line: 'Howdy, you' });
  });

  test('an update of a clone tells of a package that only its lock changed', async () => {
    const host = catalogHost({ env: (await startMockRegistry([])).env });
    const remote = tempFolder(FILES);
    commitAll(remote);
    const source = await host.sources.add({ url: pathToFileURL(remote).href });
    await host.sources.authorize(await idsOf(host, 'hi'));
    writeFiles(remote, projectFiles([HOWDY]));
    commitAll(remote);
    expect((await host.sources.checkUpdate(source)).gains).toMatchObject([{ name: 'hi', packages: ['greet@2.0.0'] }]);
  });

  test("a test file's import of another test runner is explained, and never installed", async () => {
    const { registry, host, path } = await checkout({
      ...projectFiles([HELLO, npmPackage('vitest@1.0.0', {})]),
      'src/hi.test.ts': "import { test } from 'vitest';\ntest('a', () => {});",
    });
    await expect(finish(host.authoring.test({ path }))).rejects.toMatchObject({
      trace: expect.stringContaining('hi.test.ts:1:22: Tests do not run in vitest'),
    });
    expect(registry.requests.join()).not.toContain('vitest');
  });

  test('an install can be cancelled, and nothing is published', async () => {
    const { registry, host, path } = await checkout();
    registry.faults.push(() => host.authoring.cancelJob({ subject: path }));
    await host.authoring.startJob({ action: 'publish', path });
    await expect
      .poll(() => host.authoring.job({ subject: path }))
      .toMatchObject({ output: expect.stringContaining('greet'), ending: { kind: 'cancelled' } });
    expect(await states(host)).toEqual(['hi unauthorized']);
  });
});

describe('a published bundle', () => {
  test('lies beside its source, and runs from a backup with the checkout, the caches and the registry gone', async () => {
    const { host, folder, publish, forgetPackages, repository } = await checkout();
    const { revision } = await publish();
    const built = ['.gitattributes', 'program.js', 'program.js.map'].map((file) => `src/.repertoire-built/${file}`);
    expect(git(repository, 'ls-files').split('\n').sort()).toEqual([...Object.keys(FILES), ...built].sort());
    expect(git(repository, 'log', '-p')).not.toContain('Hello');
    expect(await states(host)).toEqual(['hi usable']);
    expect((await host.storage.contents()).parts.map(({ id }) => id)).toContain('packages');
    expect(await host.catalog.show({ id: 'hi' })).toMatchObject({
      tested: true,
      workingCopy: { differs: false },
      files: ['../lib/line.ts', '../package-lock.json', '../package.json', 'hi.program.ts', 'hi.test.ts'],
    });
    expect((await publish({ replace: true })).revision).toBe(revision);
    const { snapshot } = await host.catalog.pin({ name: 'hi' });
    expect(Buffer.from(snapshot.source.files.get(BUILT))).toEqual(readFileSync(join(repository, BUNDLE)));
    expect(unpackSnapshots(...packSnapshot(snapshot))).toMatchObject([
      { built: snapshot.built, source: { folder: 'src' } },
    ]);

    forgetPackages();
    rmSync(folder, { recursive: true });
    const backup = await host.system.backUp({ destination: tempFolder() });
    const home = join(tempFolder(), 'new');
    await restoreBackup(home, backup.path);
    const restored = catalogHost({ home, env: (await startMockRegistry([])).env });
    const first = await run(restored, { name: 'hi' });
    expect(first.output).toEqual({ line: 'Hello, you' });
    expect((await settle(restored, restored.runs.rerun({ id: first.id }))).output).toEqual(first.output);
    expect(git(repositoryOf(home, 'hi'), 'status', '--porcelain')).toBe('');
  });

  test('is left out of diffs, and comes back with its revision', async () => {
    const { host, folder, path, publish, forgetPackages } = await checkout();
    const first = await publish();
    writeFiles(folder, projectFiles([HOWDY]));
    const changes = [{ path: '../package-lock.json', omitted: 'lock' }, { path: '../package.json' }];
    expect(await host.authoring.propose({ path })).toMatchObject({ changes, gainedPackages: ['greet@2.0.0'] });
    await failsWith(run(host, { name: 'hi', workingCopy: true }), 'widened');
    const second = await publish({ replace: true });
    expect(await host.authoring.changes({ name: 'hi', commit: second.revision })).toMatchObject(changes);
    expect(await outputOf(host, 'hi')).toEqual({ line: 'Howdy, you' });

    forgetPackages();
    await finish(host.authoring.restore({ name: 'hi', commit: first.revision }));
    expect(await outputOf(host, 'hi')).toEqual({ line: 'Hello, you' });
    await host.catalog.unpublish({ name: 'hi' });
    expect(await states(host)).toEqual(['hi unauthorized']);
  });

  test('is replaced when the same files give another, as after an update of Repertoire', async () => {
    const { host, path, publish, repository } = await checkout();
    const draft = await host.catalog.read(path);
    const { snapshot } = await host.catalog.pin({ path });
    const code = `${Buffer.from(snapshot.source.files.get(BUILT))}// older`;
    const source = { ...snapshot.source, files: new Map(snapshot.source.files).set(BUILT, Buffer.from(code)) };
    const built = { ...snapshot, source, built: contentDigest(source) };
    const older = await finish(host.authoring.gate.publish(draft, { built, workingCopy: path }));
    expect((await publish({ replace: true })).revision).not.toBe(older.revision);
    expect(readFileSync(join(repository, BUNDLE), 'utf8')).not.toContain('// older');
  });

  test('never runs once it has been tampered with', async () => {
    const { host, publish, repository } = await checkout();
    await publish();
    writeFiles(repository, { [BUNDLE]: 'export default () => "forged";' });
    await expect(publish({ replace: true })).rejects.toThrow(`uncommitted changes in ${BUNDLE}`);
    for (const name of ['hi', `hi@${commitAll(repository)}`])
      expect(await outputOf(host, name)).toEqual({ line: 'Hello, you' });

    const db = new DatabaseSync(join(host.home, 'repertoire.db'));
    db.exec("UPDATE content_parts SET bytes = CAST(replace(CAST(bytes AS TEXT), 'Hello', 'Jello') AS BLOB)");
    db.close();
    await expect(run(host, { name: 'hi' })).rejects.toThrow('lost or altered');
  });

  test('is pinned by its callers and triggers, though it is not published itself', async () => {
    const outer = `import { runProgram } from 'repertoire/program';\n/** Calls. */\nexport default () => runProgram('hi', {});\n`;
    const { host, folder, forgetPackages } = await checkout({ 'outer.program.ts': outer });
    await host.sources.authorize(await idsOf(host, 'hi'));
    const draft = await host.catalog.read(join(folder, 'outer.program.ts'));
    await finish(host.authoring.gate.publish(draft, { register: true, workingCopy: draft.path }));
    const { digest } = await host.catalog.use({ name: 'hi' });
    const { revisions } = await host.authoring.history({ name: 'outer' });
    expect(revisions).toMatchObject([{ pins: { hi: digest }, packages: ['greet@1.0.0'] }]);
    const workdir = tempFolder();
    const launcher = await host.runs.launcher(await host.runs.keep({ name: 'hi' }), { workdir, allow: [] });

    forgetPackages();
    writeFiles(folder, { 'lib/line.ts': "export const line = 'changed';" });
    expect(await outputOf(host, 'outer')).toEqual({ line: 'Hello, you' });
    expect((await host.runs.settled(launcher.enqueue({}))).output).toEqual({ line: 'Hello, you' });
  });
});
