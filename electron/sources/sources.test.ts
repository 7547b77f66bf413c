import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { catalogHost, commitAll, idsOf, states, within, workflow } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';
import { packageFiles } from '#test/python';
import { refuseCredentials } from './url';

const scoped = (path: string) => ({ scope: 'programs', path, kind: 'workflow-publish' });
const records = (programs: object[], rest = {}) => ({
  'program-sources.json': JSON.stringify({ version: 2, programs, ...rest }),
});

function checkout(...paths: string[]) {
  const packages = paths.map((path) =>
    within(`openprogram/programs/workflow/${path}`, packageFiles(path.replace(/.*\//, ''))),
  );
  return tempFolder(Object.assign({}, ...packages));
}

describe('program-sources.json', () => {
  test('it authorizes what it names, under the scoped path or an obsolete one, and no neighbour', async () => {
    const host = catalogHost();
    const path = checkout('named', 'absolute', 'moved', 'team/categorized', 'neighbour', 'traversed');
    const programs = [
      scoped('workflow/named'),
      scoped('workflow/categorized'),
      { path: join(path, 'openprogram/programs/workflow/absolute') },
      { path: '/gone/openprogram/programs/workflow/moved' },
      { path: '/gone/elsewhere/neighbour' },
      ...['workflow/../workflow/traversed', '/workflow/traversed', 'workflow\\traversed'].map(scoped),
    ];
    writeFiles(path, records(programs));
    await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual([
      'absolute usable',
      'categorized usable',
      'moved usable',
      'named usable',
      'neighbour unauthorized',
      'traversed unauthorized',
    ]);
  });

  test('an external location stays external', async () => {
    const host = catalogHost();
    const external = join(checkout('far', 'beside'), 'openprogram/programs/workflow/far');
    const path = checkout('near');
    writeFiles(path, records([{ path: external }]));
    await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual(['far usable', 'near unauthorized']);
    expect((await host.catalog.show({ id: 'far' })).workingCopy?.path).toBe(external);
  });

  test('it does not undo a revocation', async () => {
    const host = catalogHost();
    const path = checkout('named');
    writeFiles(path, records([scoped('workflow/named')]));
    const source = await host.sources.bindFolder({ path });
    await host.sources.revoke(await idsOf(host, 'named'));
    await host.sources.unbind(source);
    await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual(['named revoked']);
  });

  test("the user's own file counts only for the checkout that it is bound to", async () => {
    const [mine, other] = [checkout('a'), checkout('b')];
    const file = records([scoped('workflow/a'), scoped('workflow/b')], { catalog_root: mine });
    const host = catalogHost();
    writeFiles(host.home, file);
    for (const path of [mine, other]) await host.sources.bindFolder({ path });
    expect(await states(host)).toEqual(['a usable', 'b unauthorized']);
  });

  test('a damaged one is named, and nothing is bound', async () => {
    const { sources } = catalogHost();
    await expect(sources.bindFolder({ path: tempFolder({ 'program-sources.json': '{' }) })).rejects.toThrow(
      'program-sources.json',
    );
    expect(await sources.list()).toEqual([]);
  });
});

test('a blank is no folder to bind', async () => {
  await expect(catalogHost().sources.bindFolder({ path: '' })).rejects.toMatchObject({ code: 'not_found' });
});

describe('a Git URL', () => {
  test.each([
    'https://secret@example.invalid/x',
    'HTTPS://me:secret@example.invalid/x',
    'ssh://me:secret@example.invalid/x',
  ])('%s is refused, and not repeated', async (url) => {
    // With no Git to find, nothing could be contacted even if it were let through.
    const refusal = await catalogHost({ env: { PATH: tempFolder() } })
      .sources.add({ url })
      .catch((error) => error);
    expect(refusal).toMatchObject({ code: 'url_has_credentials', message: expect.not.stringContaining('secret') });
  });

  test.each(['ssh://git@example.invalid:22/x', 'git@example.invalid:x', 'https://example.invalid:8/@x'])(
    '%s holds no secret',
    (url) => {
      expect(() => refuseCredentials(url)).not.toThrow();
    },
  );

  test('it authorizes nothing, and changes only to a commit that was shown', async () => {
    const host = catalogHost();
    const origin = tempFolder({ 'a.yaml': workflow('a'), 'b.yaml': workflow('b'), ...records([scoped('a.yaml')]) });
    const current = commitAll(origin);
    const { id, path } = await host.sources.add({ url: pathToFileURL(origin).href });
    expect(await states(host)).toEqual(['a unauthorized', 'b unauthorized']);
    await host.sources.authorize(await idsOf(host, 'a', 'b'));
    expect(await host.sources.checkUpdate({ id })).toEqual({ current, commit: current, changes: [], edits: [] });

    rmSync(join(origin, 'program-sources.json'));
    writeFiles(origin, {
      'a.yaml': workflow('a', { value: 'two' }),
      'b.yaml': workflow('b', { capabilities: ['filesystem.write'] }),
      'c 新.yaml': workflow('c'),
    });
    const commit = commitAll(origin);
    await expect(host.sources.applyUpdate({ id, commit })).rejects.toMatchObject({ code: 'revision_moved' });
    expect((await host.sources.checkUpdate({ id })).changes).toEqual([
      { path: 'a.yaml', change: 'changed', patch: expect.stringContaining('value: "two"') },
      { path: 'b.yaml', change: 'changed', patch: expect.stringContaining('+capabilities: [filesystem.write]') },
      { path: 'c 新.yaml', change: 'added', patch: expect.stringContaining('name: "c"') },
      { path: 'program-sources.json', change: 'removed', patch: expect.stringContaining('-{"version"') },
    ]);
    expect((await host.catalog.use({ name: 'a' })).description.summary).toBe('Says one');

    await host.sources.applyUpdate({ id, commit });
    expect(await states(host)).toEqual(['a usable', 'b widened', 'c unauthorized']);
    await host.sources.unbind({ id });
    expect(existsSync(path)).toBe(false);
  });

  test('one that cannot be cloned leaves nothing behind', async () => {
    const { sources, home } = catalogHost();
    for (const url of [pathToFileURL(tempFolder()).href, '--version']) {
      await expect(sources.add({ url })).rejects.toMatchObject({
        code: 'git_failed',
        message: `There is no Git repository at ${url}. Check the URL.`,
      });
    }
    expect([await sources.list(), readdirSync(join(home, 'sources'))]).toEqual([[], []]);
  });
});
