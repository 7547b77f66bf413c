import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MAIN, outputOf, testBundler } from '#test/bundles';
import { tempFolder, writeFiles } from '#test/files';
import { archiveOf, npmPackage, projectFiles, startMockRegistry } from '#test/mock-registry';
import { internet } from '#test/network';
import { readNpmSettings } from './settings';

const greet = npmPackage('greet@1.0.0', { 'index.js': "module.exports = 'hello';" });
const scoped = npmPackage('@acme/greet@1.0.0', { 'index.js': "module.exports = 'private';" });
const using = (name, note = '') => `import text from '${name}';\nexport default () => text; // ${note}`;
const GREET = using('greet');

const cached = (home) => readdirSync(join(home, 'typescript', 'packages'));
const npmrc = (text) => ({ npm_config_userconfig: join(tempFolder({ npmrc: text }), 'npmrc') });
const keyOf = ({ origin }) => `${origin.replace('http:', '')}/`;
const failure = (code, part) => ({ code, message: expect.stringContaining(part) });

describe('the cache', () => {
  test('is filled once, by hosts that race, and then serves other programs with no network', async () => {
    const first = await testBundler([greet]);
    const second = await testBundler([greet], { home: first.home });
    await Promise.all([first, first, first, second].map(({ bundle }) => bundle(GREET)));
    expect(first.printed.length).toBeLessThan(2);
    expect(new Set([...first.printed, ...second.printed])).toEqual(new Set(['Installing greet@1.0.0\n']));
    expect(cached(first.home)).toHaveLength(1);
    first.registry.stop();
    expect(await outputOf(await first.bundle(using('greet', 'edited')))).toBe('hello');
  });

  test('is checked at each use, and a damaged archive is fetched again', async () => {
    const { bundle, home } = await testBundler([greet]);
    await bundle(GREET);
    const path = join(home, 'typescript', 'packages', cached(home)[0]);
    writeFileSync(path, npmPackage('greet@1.0.0', { 'index.js': "module.exports = 'forged';" }).archive);
    expect(await outputOf(await bundle(using('greet', 'edited')))).toBe('hello');
    expect(readFileSync(path)).toEqual(greet.archive);
  });

  test.each([
    [greet.archive, 0],
    ['damaged', 1],
  ])("takes from npm's own only what is whole", async (content, requests) => {
    const { bundle, registry } = await testBundler([greet]);
    const place = hash('sha512', greet.archive).replace(/^(..)(..)/, '$1/$2/');
    writeFiles(registry.env.npm_config_cache, { [`_cacache/content-v2/sha512/${place}`]: content });
    expect(await outputOf(await bundle(GREET))).toBe('hello');
    expect(registry.requests).toHaveLength(requests);
  });

  test('a cancel ends a download, and another run that waited for it goes on', async () => {
    const { bundle, registry } = await testBundler([greet]);
    const cancel = new AbortController();
    registry.faults.push((_, response) => response.writeHead(200).write('half', () => cancel.abort()));
    const [first, second] = await Promise.allSettled([bundle(GREET, MAIN, cancel.signal), bundle(GREET)]);
    expect(first.reason).toBe(cancel.signal.reason);
    expect(await outputOf(second.value)).toBe('hello');
  });
});

describe('an archive', () => {
  test('that is not the locked one is refused, and not kept', async () => {
    const { bundle, registry, home } = await testBundler([greet]);
    registry.faults.push((_, response) => response.end(scoped.archive));
    await expect(bundle(GREET)).rejects.toMatchObject(failure('integrity_mismatch', 'main.program.ts:1:18: '));
    expect(readdirSync(home)).toEqual([]);
  });

  test('has no links, and no path that leaves it', async () => {
    const folder = tempFolder({ 'secret.js': "module.exports = 'secret';" });
    const archive = archiveOf({
      'top/package.json': '{"name":"greet","version":"1.0.0"}',
      'top/link.js': { type: 'SymbolicLink', linkpath: join(folder, 'secret.js') },
      'top/../../up.js': '',
      'top/./index.js': "try { module.exports = require('./link.js'); } catch { module.exports = 'none'; }",
    });
    const { bundle, home } = await testBundler([{ ...greet, archive }]);
    expect(await outputOf(await bundle(GREET))).toBe('none');
    expect(readdirSync(home, { recursive: true }).join()).not.toContain('.js');
  });

  const zeros = gzipSync(Buffer.alloc(2 ** 20));
  test.each([
    ['another package', scoped.archive, 'bad_package', 'an archive with @acme/greet 1.0.0'],
    ['no archive', Buffer.from('<html>'), 'bad_package', 'not an archive'],
    ['text', gzipSync('text'.repeat(500)), 'bad_package', 'not an archive'],
    ['packed twice', gzipSync(greet.archive), 'bad_package', 'compressed twice'],
    ['too large unpacked', Buffer.concat(Array(257).fill(zeros)), 'too_large', '256 MiB'],
  ])('that is %s is refused', async (_, archive, code, part) => {
    const { bundle } = await testBundler([{ ...greet, archive }]);
    await expect(bundle(GREET)).rejects.toMatchObject(failure(code, part));
  });
});

describe('the registry', () => {
  test("of a scope gets its token, and no other does, whatever a redirect or the project's files say", async () => {
    const storage = await startMockRegistry([scoped]);
    const own = await startMockRegistry([], { login: 'Bearer s3cret' });
    own.faults.push(({ url }, response) => response.writeHead(302, { location: storage.origin + url }).end());
    const stranger = await startMockRegistry([greet]);
    const locked = { resolved: `${stranger.origin}/greet/-/greet-1.0.0.tgz` };
    const settings = `\ufeff@acme:registry=${own.origin}\r\n${keyOf(own)}:_authToken=\${ACME_TOKEN}\r\n`;
    const { bundle, registry } = await testBundler([{ ...greet, locked }, scoped], {
      env: () => ({ ...npmrc(settings), ACME_TOKEN: 's3cret' }),
    });
    const files = { [MAIN]: `import 'greet';\n${using('@acme/greet')}`, '.npmrc': `registry=${stranger.origin}` };
    expect(await outputOf(await bundle(files))).toBe('private');
    const logins = [own, storage, registry, stranger].map((server) => server.logins);
    expect(logins).toEqual([['Bearer s3cret'], [undefined], [undefined], []]);
  });

  test('is asked for its listing when archives lie elsewhere, and again when it stumbles', async () => {
    const { bundle, registry } = await testBundler([scoped], { listedOnly: true });
    registry.faults.push((_, response) => response.writeHead(503).end());
    expect(await outputOf(await bundle(using('@acme/greet')))).toBe('private');
    expect(registry.requests.slice(2)).toEqual(['/@acme%2fgreet', '/download/@acme/greet/1.0.0']);
  });

  test('is reached through the proxy', async () => {
    const { bundle } = await testBundler([greet], {
      env: async ({ origin }) => ({
        ...(await internet({ 'npm.example.com': origin })).env,
        npm_config_registry: 'https://npm.example.com',
      }),
    });
    expect(await outputOf(await bundle(GREET))).toBe('hello');
  });

  test.each([
    [() => '', 'answered 401, and there is no login for it in'],
    [(key) => `${key}:_authToken=wrong`, 'refused the login'],
    [(key) => `${key}:_authToken=\${UNSET}`, 'the variable UNSET, which is not set'],
  ])('that wants a login says what is wrong with it', async (settings, part) => {
    const { bundle } = await testBundler([greet], {
      login: 'Bearer a',
      env: (server) => npmrc(settings(keyOf(server))),
    });
    await expect(bundle(GREET)).rejects.toMatchObject(failure('install_failed', part));
  });

  test('that lacks the package, or is down, is named', async () => {
    const { bundle, registry } = await testBundler();
    const files = { [MAIN]: using('@acme/greet'), ...projectFiles([scoped]) };
    await expect(bundle(files)).rejects.toThrow(
      `${registry.origin} does not have it. If it is private, set "@acme:registry"`,
    );
    registry.stop();
    await expect(bundle(files)).rejects.toThrow(
      `@acme/greet@1.0.0 could not be installed. Could not reach ${registry.origin}`,
    );
  });
});

test("npm's settings rank as in npm, and a login holds for the addresses under its own", () => {
  const home = tempFolder({
    '.npmrc': [
      'registry=https://user.example/npm',
      'cache=~/kept',
      '@in:registry=http://me:p%40ss@in.example/',
      '//user.example/npm/:_authToken="token"',
      '//user.example/npm/team:username=me',
      `//user.example/npm/team:_password=${btoa('word')}`,
    ].join('\n'),
    'usr/etc/npmrc': 'registry=https://global.example\n@all:registry=https://all.example',
  });
  const env = { HOME: home, USERPROFILE: home, NPM_CONFIG_PREFIX: join(home, 'usr') };
  const { registryOf, authorizationFor, cache } = readNpmSettings(env);
  expect(['a', '@all/a', '@in/a'].map((name) => registryOf(name).href)).toEqual([
    'https://user.example/npm/',
    'https://all.example/',
    'http://in.example/',
  ]);
  expect(cache).toBe(join(home, 'kept'));
  const logins = {
    'https://user.example/npm/a.tgz': 'Bearer token',
    'https://user.example/npm/team/a.tgz': `Basic ${btoa('me:word')}`,
    'http://in.example/a.tgz': `Basic ${btoa('me:p@ss')}`,
    'https://user.example/npm-other/a.tgz': undefined,
    'https://user.example:8443/npm/a.tgz': undefined,
    'http://user.example/npm/a.tgz': undefined,
  };
  expect(Object.keys(logins).map((url) => authorizationFor(new URL(url)))).toEqual(Object.values(logins));
  expect(() => readNpmSettings({ ...env, npm_config_registry: 'nowhere' }).registryOf('a')).toThrow('no HTTP address');
});
