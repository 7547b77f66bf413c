// The fixtures are what npm 11, pnpm 8 and 10, and Yarn 1 wrote for one workspace, whose member is app.json.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ROOT } from '#test/environment';
import { programSource } from '#test/files';
import { npmPackage, projectFiles } from '#test/mock-registry';
import { checkPackages } from './index';

const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/locks', name), 'utf8');
const PLACE = { file: 'a.program.ts', line: 3, column: 8 };

/** The packages for these imports, or else the first diagnostic. */
function check(files, ...specifiers) {
  const source = { ...programSource(PLACE.file, files), folder: 'packages/app' };
  const imports = specifiers.map((specifier) => ({ specifier, ...PLACE }));
  const { diagnostics, packages } = checkPackages(source, imports);
  return diagnostics[0] ?? packages;
}

const refusal = (code, part) => ({ ...PLACE, severity: 'error', code, message: expect.stringContaining(part) });

describe.each([
  ['npm.json', 'package-lock.json'],
  ['npm.json', 'npm-shrinkwrap.json'],
  ['pnpm-9.yaml', 'pnpm-lock.yaml'],
  ['pnpm-6.yaml', 'pnpm-lock.yaml'],
  ['yarn.txt', 'yarn.lock'],
])('%s as %s', (name, lockFile) => {
  const manifest = JSON.parse(fixture('app.json'));
  const project = (asked = {}, lock = fixture(name)) => ({
    'package.json': JSON.stringify({ ...manifest, dependencies: { ...manifest.dependencies, ...asked } }),
    [`../../${lockFile}`]: lock,
  });

  test("gives a member's own version, aliases, scopes, nested versions and peers", () => {
    expect(check(project(), 'ms', 'old-ms/index.js')).toEqual(['ms@0.7.3', 'ms@1.0.0']);
    expect(check(project(), '@octokit/types')).toEqual(['@octokit/openapi-types@24.2.0', '@octokit/types@13.10.0']);
    expect(check(project(), 'debug').slice(0, 3)).toEqual(expect.arrayContaining(['debug@2.6.9', 'ms@2.0.0']));
    expect(check(project(), 'supports-color')).toEqual(['has-flag@3.0.0', 'supports-color@5.5.0']);
    // Yarn does not lock peers.
    expect(check(project(), 'ajv-keywords').includes('punycode@2.3.1')).toBe(lockFile !== 'yarn.lock');
  });

  test.each(['\r\n', '\r', ' \n'])('reads the same with a BOM, and lines that end in %j', (ending) => {
    const saved = `\ufeff${fixture(name).replaceAll('\n', ending)}`;
    expect(check(project({}, saved), 'debug')).toEqual(check(project(), 'debug'));
  });

  test('refuses what is not locked, is stale, or is not from a registry', () => {
    expect(check(project(), 'left-pad')).toEqual(refusal('package_not_locked', ' left-pad"'));
    expect(check(project({ fresh: '^1' }), 'fresh')).toEqual(refusal('stale_lock_file', 'it lacks fresh ^1'));
    expect(check(project({ ms: '^3' }), 'ms')).toEqual(refusal('stale_lock_file', '^3'));
    expect(check(project(), 'local')).toEqual(refusal('package_not_from_registry', 'local comes from a path'));
    expect(check(project(), 'url-dep')).toEqual(refusal('package_not_from_registry', 'a URL'));
    expect(check(project({}, `<<<<<<< HEAD\n${fixture(name)}`), 'ms')).toEqual(refusal('bad_lock_file', 'conflict'));
  });

  test('gives packages or a diagnostic, however it is damaged', () => {
    const text = fixture(name);
    const edit = fc.tuple(fc.nat(text.length), fc.nat(40), fc.constantFrom('', 'null', '[]', '"', '\n', ': ', '*a'));
    const holds = fc.property(edit, ([at, cut, put]) => {
      const result = check(project({}, text.slice(0, at) + put + text.slice(at + cut)), 'debug', 'ajv-keywords');
      expect(Array.isArray(result) || typeof result.message === 'string').toBe(true);
    });
    fc.assert(holds, { seed: 18, numRuns: 40 });
  });
});

describe('a dependency', () => {
  const withInner = (locked, needs = { dependencies: { inner: '^1' } }) =>
    check(projectFiles([npmPackage('outer@1.0.0', {}, needs), { ...npmPackage('inner@1.0.0', {}), locked }]), 'outer');

  test.each([
    [{ integrity: undefined }, 'no_integrity', 'inner, which outer needs, has no integrity hash'],
    [{ integrity: 'md5-AAAA' }, 'no_integrity', 'cannot be checked'],
    [{ resolved: 'git+ssh://git@example.com/a/b.git#1' }, 'package_not_from_registry', 'Git'],
    [{ resolved: 'packages/inner', link: true }, 'package_not_from_registry', 'a path'],
    [{ resolved: 'file:inner.tgz' }, 'package_not_from_registry', 'a path'],
    [{ version: '../../x' }, 'bad_lock_file', 'no valid name and version'],
    [{ dependencies: { gone: '^1' } }, 'stale_lock_file', 'gone, which outer needs, is missing'],
  ])('with %j is refused', (locked, code, part) => {
    expect(withInner(locked)).toEqual(refusal(code, part));
  });

  test('is left out when it is bundled, is ours, or is optional and for some platforms', () => {
    const optional = { optionalDependencies: { inner: '^1', absent: '^1' }, peerDependencies: { peer: '*' } };
    expect(withInner({ inBundle: true, integrity: undefined })).toEqual(['outer@1.0.0']);
    expect(withInner({ inBundle: true })).toEqual(['inner@1.0.0', 'outer@1.0.0']);
    expect(withInner({ name: 'repertoire' })).toEqual(['outer@1.0.0']);
    expect(withInner({ os: [process.platform] }, optional)).toEqual(['outer@1.0.0']);
    expect(withInner({ dependencies: { outer: '^1' } }, optional)).toEqual(['inner@1.0.0', 'outer@1.0.0']);
  });
});

test('pnpm outside a workspace, after a document of its own, with an override and a patch', () => {
  const resolution = `resolution: {integrity: sha1-${'A'.repeat(27)}=}`;
  const direct = 'dependencies:\n  a:\n    specifier: 2.0.0\n    version: 2.0.0\n';
  const six = `lockfileVersion: '6.0'\noverrides:\n  a: 2.0.0\n${direct}packages:\n  /a@2.0.0:\n    ${resolution}\n`;
  const files = (lock) => ({ 'package.json': '{"dependencies":{"a":"^1"}}', 'pnpm-lock.yaml': lock });
  expect(check(files(`---\nlockfileVersion: '9.0'\n---\n${six}`), 'a')).toEqual(['a@2.0.0']);
  const patched = six.replace(/(version: |a@)2\.0\.0/g, '$&(patch_hash=1)');
  expect(check(files(patched), 'a')).toEqual(refusal('package_not_from_registry', 'a patch'));
});

const MANIFEST = { 'package.json': '{"dependencies":{"a":"^1","g":"acme/g#main"}}' };

test.each([
  [{}, 'a', 'no_lock_file', 'npm init -y'],
  [MANIFEST, 'a', 'no_lock_file', 'npm install a'],
  [{ 'package.json': '{', 'yarn.lock': '' }, 'a', 'bad_manifest', 'not valid JSON'],
  [{ ...MANIFEST, 'package-lock.json': '{"lockfileVersion":1}' }, 'a', 'bad_lock_file', 'npm 6'],
  [{ ...MANIFEST, 'pnpm-lock.yaml': 'lockfileVersion: 5.4' }, 'a', 'bad_lock_file', 'version 5.4'],
  [{ ...MANIFEST, 'yarn.lock': '__metadata:\n  version: 8' }, 'a', 'bad_lock_file', 'Yarn 2'],
  [{ ...MANIFEST, 'bun.lock': '{}' }, 'a', 'bad_lock_file', 'bun.lock'],
  [{ ...MANIFEST, 'yarn.lock': '' }, 'g', 'package_not_from_registry', 'Git'],
  [{ ...projectFiles([npmPackage('a@1.0.0', {})]), 'package.json': '{}' }, 'a', 'stale_lock_file', 'no longer lists'],
  [{}, 'repertoire', 'reserved_package', 'repertoire/program'],
  [{}, '@/lib/a', 'bad_import', 'aliases'],
])('%j cannot give %s', (files, specifier, code, part) => {
  expect(check(files, specifier)).toEqual(refusal(code, part));
});
