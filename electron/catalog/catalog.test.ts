import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { colossusFormat } from '#shared/formats/colossus/index';
import { bindCheckout, catalogHost, idsOf, states, testedWorkflow, within, workflow } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';
import { packageFiles } from '#test/python';

const workflows = (...names: string[]) => Object.fromEntries(names.map((name) => [`${name}.yaml`, workflow(name)]));

describe('discovery', () => {
  test('a binding and a favorite survive a restart, and a broken program hides no other', async () => {
    const first = catalogHost();
    const { path } = await bindCheckout(first, workflows('a', 'b', 'c'), ['a', 'b', 'c']);
    expect(await states(first)).toEqual(['a usable', 'b usable', 'c usable']);
    await first.catalog.favorite({ name: 'b', favorite: true });
    await first.close();

    const host = catalogHost({ home: first.home });
    expect((await host.catalog.list()).programs.map(({ favorite }) => favorite)).toEqual([false, true, false]);
    writeFiles(path, { ...workflows('d'), 'e.yaml': `${workflow('e')}oops: [` });
    const { programs } = await host.catalog.refresh();
    expect(await states(host)).toEqual(['a usable', 'b usable', 'c usable', 'd unauthorized', 'e invalid']);
    expect(programs[4]?.obstacle?.message).toMatch(/e\.yaml:\d+:\d+/);
    expect((await host.catalog.show({ id: programs[4]?.id ?? '' })).diagnostics).not.toEqual([]);
  });

  test('it honours each .gitignore, walks categories, and follows no link', async () => {
    const host = catalogHost();
    const path = tempFolder({
      '.gitignore': '\uFEFFbuild/\r\nskip-*.yaml\r\n',
      'team/.gitignore': '!skip-not.yaml\n/local.yaml',
      'compose.yaml': 'services: {}',
      'pyproject.toml': '[project]\nname = "ordinary"',
      ...within('build', workflows('built')),
      ...within('node_modules/x', workflows('vendored')),
      ...within('.hidden', workflows('dotted')),
      ...within('team', workflows('skip-this', 'skip-not', 'local')),
      ...within('team/deep', workflows('local')),
      ...within('team/demo', { ...packageFiles('demo'), ...workflows('inner') }),
    });
    const outside = tempFolder(workflows('outside'));
    symlinkSync(outside, join(path, 'linked'));
    symlinkSync(join(outside, 'outside.yaml'), join(path, 'outside.yaml'));
    const { id } = await host.sources.bindFolder({ path });
    expect((await host.catalog.list()).programs.map((program) => program.id.replace(`${id}:`, ''))).toEqual([
      'team/demo',
      '.hidden/dotted.yaml',
      'team/deep/local.yaml',
      'team/skip-not.yaml',
    ]);
  });

  test('openprogram/programs is the scope when a checkout has it', async () => {
    const host = catalogHost();
    const { id } = await bindCheckout(host, {
      ...workflows('out'),
      ...within('openprogram/programs/workflow', workflows('in')),
    });
    expect((await host.catalog.list()).programs).toMatchObject([{ id: `${id}:workflow/in.yaml` }]);
  });

  test('a data folder inside a checkout is left out', async () => {
    const path = tempFolder({ ...workflows('a'), ...within('home/drafts', workflows('draft')) });
    const host = catalogHost({ home: join(path, 'home') });
    await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual(['a unauthorized']);
  });
});

describe('refresh', () => {
  test('only changed bytes are validated again, in this process or the next', async () => {
    const validate = vi.spyOn(colossusFormat, 'validate');
    onTestFinished(() => validate.mockRestore());
    const first = catalogHost();
    const { path } = await bindCheckout(first, { ...workflows('a', 'b'), ...testedWorkflow('c') });
    const { revision } = await first.catalog.list();
    validate.mockClear();

    const host = catalogHost({ home: first.home });
    writeFiles(path, workflows('a'));
    expect((await host.catalog.refresh()).revision).toBe(revision);
    writeFiles(path, { 'b.yaml': workflow('b', { value: 'two' }), 'c.test.yaml': 'tests: []' });
    const after = await host.catalog.refresh();
    expect(validate.mock.calls.map(([source]) => source.entry)).toEqual(['b.yaml', 'c.yaml']);
    expect(after.revision).toBeGreaterThan(revision);
    expect(after.programs[1]?.summary).toBe('Says two');
  });

  test('a failed one keeps the last good catalog, and says why until one succeeds', async () => {
    const host = catalogHost();
    const parent = tempFolder(within('work', workflows('a')));
    const path = join(parent, 'work');
    await host.sources.bindFolder({ path });
    const good = await host.catalog.list();

    renameSync(path, join(parent, 'aside'));
    symlinkSync(path, path);
    await expect(host.catalog.refresh()).rejects.toMatchObject({ code: 'refresh_failed' });
    const failed = await host.catalog.list();
    expect(failed).toMatchObject({ programs: good.programs, error: expect.stringContaining(path) });
    expect(failed.revision).toBeGreaterThan(good.revision);

    rmSync(path);
    renameSync(join(parent, 'aside'), path);
    expect((await host.catalog.refresh()).error).toBeUndefined();
  });

  test('rows show while a scan goes on, and it is followed by one that began later', async () => {
    const { validate } = colossusFormat;
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    const spy = vi.spyOn(colossusFormat, 'validate').mockImplementation(async (source) => {
      if (source.entry === 'z.yaml') await held;
      return validate(source);
    });
    onTestFinished(() => spy.mockRestore());
    const host = catalogHost({ resident: true });
    const path = tempFolder(workflows(...Array.from({ length: 600 }, (_, n) => `p${n}`), 'z'));
    const binding = host.sources.bindFolder({ path });
    await expect.poll(() => spy.mock.calls.length).toBe(601);
    const partial = await host.catalog.list();
    expect([partial.scanning, partial.programs.length > 0]).toEqual([true, true]);

    writeFiles(path, { 'z.yaml': workflow('z', { value: 'newer' }) });
    const refreshing = host.catalog.refresh();
    release();
    await binding;
    const whole = await refreshing;
    expect([whole.scanning, whole.programs.length, whole.programs[600]?.summary]).toEqual([false, 601, 'Says newer']);
  });

  test('a resident host sees edits, new folders, and folders that are made again', async () => {
    const host = catalogHost({ resident: true });
    const { path } = await bindCheckout(host, within('team/x', workflows('a')));
    const shown = async () => (await host.catalog.list()).programs.map(({ name, summary }) => `${name} ${summary}`);

    writeFiles(path, within('new/deep', workflows('b')));
    await expect.poll(shown).toEqual(['a Says one', 'b Says one']);
    rmSync(join(path, 'team'), { recursive: true });
    writeFiles(path, within('team/x', workflows('c')));
    await expect.poll(shown).toEqual(['b Says one', 'c Says one']);
    writeFiles(path, { 'team/x/c.yaml': workflow('c', { value: 'two' }) });
    await expect.poll(shown).toEqual(['b Says one', 'c Says two']);
  });

  test('a change by another process is in the next list', async () => {
    const host = catalogHost();
    expect(await states(host)).toEqual([]);
    await bindCheckout(catalogHost({ home: host.home }), workflows('a'), ['a']);
    expect(await states(host)).toEqual(['a usable']);
  });
});

describe('trust', () => {
  test('starters are usable at once, and cannot be revoked', async () => {
    const host = catalogHost({ starters: workflows('a') });
    expect((await host.catalog.use({ name: 'a' })).description.name).toBe('a');
    await expect(host.sources.revoke(await idsOf(host, 'a'))).rejects.toMatchObject({ code: 'starter' });
  });

  test('a revocation outlives the folder and the binding', async () => {
    const host = catalogHost();
    const { id, path } = await bindCheckout(host, workflows('a', 'b'), ['a', 'b']);
    const ids = await idsOf(host, 'a');
    rmSync(join(path, 'a.yaml'));
    await host.catalog.refresh();
    await host.sources.revoke(ids);
    writeFiles(path, workflows('a'));
    await expect(host.catalog.use({ name: 'a' })).rejects.toMatchObject({ code: 'revoked' });

    await host.sources.unbind({ id });
    expect(await states(host)).toEqual([]);
    await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual(['a revoked', 'b unauthorized']);
  });

  test('wider abilities need authorizing again, even before a refresh, and even when they are inherited', async () => {
    const host = catalogHost();
    const files = { ...workflows('child'), 'parent.yaml': workflow('parent', { calls: ['child@1'] }) };
    const { path } = await bindCheckout(host, files, ['child', 'parent']);
    writeFiles(path, { 'child.yaml': workflow('child', { capabilities: ['filesystem.write'] }) });
    for (const name of ['child', 'parent'])
      await expect(host.catalog.pin({ name })).rejects.toThrow(/now asks for write/);

    await host.catalog.refresh();
    await host.sources.authorize(await idsOf(host, 'child'));
    expect(await states(host)).toEqual(['child usable', 'parent widened']);
    await host.sources.authorize(await idsOf(host, 'parent'));
    expect((await host.catalog.use({ name: 'parent' })).abilities).toEqual(['write']);
  });

  test('a dependency that is absent, unauthorized or circular stands in the way', async () => {
    const host = catalogHost();
    const calling = (name: string, callee: string) => ({
      [`${name}.yaml`]: workflow(name, { calls: [`${callee}@1`] }),
    });
    const files = {
      ...calling('a', 'gone'),
      ...calling('b', 'e'),
      ...calling('c', 'd'),
      ...calling('d', 'c'),
      ...workflows('e'),
    };
    await bindCheckout(host, files, ['a', 'b', 'c', 'd']);
    expect((await host.catalog.list()).programs.map(({ obstacle }) => obstacle?.message)).toEqual([
      'It calls gone@1, which is not in the catalog.',
      'It calls e@1, which is not usable.',
      expect.stringContaining('cycle'),
      expect.stringContaining('cycle'),
      'It is not authorized.',
    ]);
  });

  test('an authorized folder that is swapped for a link does not run', async () => {
    const host = catalogHost();
    const { path } = await bindCheckout(host, within('team', workflows('a')), ['a']);
    await host.catalog.list();
    rmSync(join(path, 'team'), { recursive: true });
    symlinkSync(tempFolder(workflows('a')), join(path, 'team'));
    await expect(host.catalog.pin({ name: 'a' })).rejects.toMatchObject({ code: 'symlink' });
  });

  test('a moved checkout is missing, and works as before once it is relocated', async () => {
    const first = catalogHost();
    const { id, path } = await bindCheckout(first, workflows('a', 'b'), ['a']);
    await first.catalog.favorite({ name: 'a', favorite: true });
    const edit = { text: 'half a thought', basedOn: null };
    await first.authoring.open({ path: join(path, 'a.yaml') });
    await first.authoring.keepEdit({ path: join(path, 'a.yaml'), file: 'a.yaml', edit });
    await first.close();
    const moved = join(tempFolder(), 'moved');
    renameSync(path, moved);

    const host = catalogHost({ home: first.home });
    expect(await host.sources.list()).toMatchObject([{ missing: true, programCount: 2 }]);
    await expect(host.catalog.use({ name: 'a' })).rejects.toMatchObject({ code: 'missing_source' });
    expect((await host.catalog.show({ id: `${id}:a.yaml` })).obstacle?.remedy).toContain('Relocate');
    await host.sources.relocate({ id, path: moved });
    expect(await states(host)).toEqual(['a usable', 'b unauthorized']);
    expect((await host.catalog.list()).programs[0]?.favorite).toBe(true);
    expect(await host.authoring.unsavedEdits({ path: join(moved, 'a.yaml') })).toEqual([['a.yaml', edit]]);
  });

  test('sources may not overlap', async () => {
    const host = catalogHost();
    const { id, path } = await bindCheckout(host, {});
    mkdirSync(join(path, 'inner'));
    await expect(host.sources.bindFolder({ path: join(path, 'inner') })).rejects.toMatchObject({
      code: 'overlapping_source',
    });
    expect((await host.sources.bindFolder({ path })).id).toBe(id);
  });
});

describe('a path', () => {
  test('takes a dependency from beside it first, then from the catalog', async () => {
    const host = catalogHost({ starters: workflows('near', 'far') });
    const folder = tempFolder({
      'main.yaml': workflow('main', { calls: ['near@1', 'far@1'] }),
      'any-name.yaml': workflow('near', { capabilities: ['filesystem.write'] }),
    });
    const { snapshot, abilities } = await host.catalog.pin({ path: join(folder, 'main.yaml') });
    expect([...snapshot.dependencies.values()].map(({ source }) => source.entry)).toEqual([
      'any-name.yaml',
      'far.yaml',
    ]);
    expect(abilities).toEqual(['write']);
  });

  test('may call a chain of sixteen programs, and no more', async () => {
    const link = (n: number) => [`p${n}.yaml`, workflow(`p${n}`, { calls: n < 17 ? [`p${n + 1}@1`] : [] })];
    const folder = tempFolder(Object.fromEntries(Array.from({ length: 17 }, (_, n) => link(n + 1))));
    const { catalog } = catalogHost();
    expect((await catalog.pin({ path: join(folder, 'p2.yaml') })).snapshot.name).toBe('p2');
    await expect(catalog.pin({ path: join(folder, 'p1.yaml') })).rejects.toMatchObject({ code: 'dependency_depth' });
  });
});
