import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { loopbackServer, toolBench } from '#test/tools';
import { parseProfile } from './parse';

test('whatever a profile leaves out is forbidden, however the file was saved', () => {
  const yaml = 'sandbox:\n  backend: native\n  profile: quiet\n';
  expect(parseProfile(yaml)).toMatchObject({
    filesystem: [],
    executables: [],
    environment: [],
    networkDestinations: [],
  });
  expect(parseProfile(`\ufeff${yaml.replaceAll('\n', '\r\n')}`)).toEqual(parseProfile(yaml));
});

test.each([
  ['sandbox:\n  backend: oci', /Line 2: .*no "oci" backend/],
  ['profile: a\nbackend: danger_full_access', /Line 2: .*no "danger_full_access" backend/],
  ['filesystem:\n  - mode: read\n    root: here', /Line 3: filesystem\[0\].root must be an absolute path/],
  ['profile: a\n\nexecutable: []', /Line 3: .*Did you mean "executables"/],
  ['networkDestinations:\n  - https://example.com\n  - http://example.com', /Line 3: .*only on loopback/],
  ['networkDestinations:\n  - https://example.com/path', /Line 2: .*no path/],
  ['profile: a\nmaxProcesses: 0', /Line 2: maxProcesses/],
  ['profile: a\nprofile: b', /Line 2: .*appears twice/],
  ['profile: &a x\nbackend: *a', /Line 2: Aliases/],
  ['profile: a\rexecutables: 1', /Line 2: executables must be a list/],
  [`filesystem: ${'['.repeat(200)}`, /Line 1: .*limit of 128 levels/],
])('%j is refused at its line', (yaml, message) => {
  expect(() => parseProfile(yaml)).toThrow(message);
});

test('any text is a profile, or is refused with a line', () => {
  const piece = fc.constantFrom(
    'sandbox:',
    'filesystem:',
    'root: ',
    '\n',
    '  ',
    '- ',
    '[',
    '{',
    '}',
    '*',
    '1',
    '__proto__: ',
    '? ',
  );
  const property = fc.property(fc.string({ unit: piece }), (yaml) => {
    try {
      parseProfile(yaml);
    } catch (error) {
      expect(error.message).toMatch(/Line \d+: /);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test("a program's saved profile is pinned unless another is given, and a bad one is not saved", async () => {
  const { tools } = testHost();
  await tools.setProfile({ program: 'a', yaml: 'profile: saved' });
  await expect(tools.setProfile({ program: 'a', yaml: 'backend: oci' })).rejects.toThrow('oci');
  expect(await tools.pinProfile('a')).toMatchObject({ profile: 'saved' });
  expect(await tools.pinProfile('a', 'profile: given')).toMatchObject({ profile: 'given' });
  await tools.setProfile({ program: 'a', yaml: null });
  expect(await tools.pinProfile('a')).toBeNull();
});

test('file tools keep to the roots, and a root does not widen the working folder', async () => {
  const { call, failure, useProfile, workdir } = toolBench({ top: 'top', 'docs/a': 'a'.repeat(2000), 'out/b': 'b' });
  const roots = { '..': 'metadata', docs: 'read', out: 'write' };
  const filesystem = Object.entries(roots).map(([root, mode]) => ({ root: join(workdir, root), mode }));
  await useProfile({ filesystem, maxOutputBytes: 1024 });
  expect(await call('list')).toBe('docs/\nout/\ntop');
  expect((await failure('list', { path: '..' })).code).toBe('outside_workdir');
  expect((await failure('read', { file_path: 'top' })).code).toBe('profile_denied');
  expect((await failure('write', { file_path: 'docs/a', content: '' })).code).toBe('profile_denied');
  expect((await failure('read_text', { file_path: 'docs/a' })).message).toContain('limit of 1024 bytes');
  expect(await call('write', { file_path: 'out/c', content: '' })).toBe('Wrote out/c.');
});

test('commands keep to the listed programs, variables and roots', async () => {
  const { port, origin } = await loopbackServer(() => {});
  const options = { env: { LISTED: 'yes', UNLISTED: 'no' }, isGranted: () => true };
  const { call, failure, useProfile, workdir } = toolBench({ 'out/a': '' }, options);
  const filesystem = [
    { root: workdir, mode: 'read' },
    { root: join(workdir, 'out'), mode: 'write' },
  ];
  await useProfile({ filesystem, executables: ['/bin/bash'], environment: ['LISTED'], networkDestinations: [origin] });
  await call('bash', { command: 'echo > top; echo "$LISTED$UNLISTED" > out/a' });
  expect([existsSync(join(workdir, 'top')), readFileSync(join(workdir, 'out/a'), 'utf8')]).toEqual([false, 'yes\n']);
  expect((await failure('bash', { command: `: > /dev/tcp/127.0.0.1/${port}` })).code).toBe('command_failed');
  expect((await failure('exec', { argv: ['ls'] })).message).toContain('running ls');
  expect((await failure('git_status')).message).toContain('running git');
  expect((await failure('exec', { argv: ['bash'], env: { UNLISTED: '' } })).message).toContain('variable UNLISTED');
});

test("effects take turns, and end at the profile's time limit", async () => {
  const { origin } = await loopbackServer(() => {});
  const { call, failure, useProfile, workdir } = toolBench();
  const profile = {
    filesystem: [{ root: workdir, mode: 'write' }],
    executables: ['/bin/bash'],
    networkDestinations: [origin],
  };
  await useProfile(profile);
  const alone = () => call('bash', { command: 'mkdir lock && sleep 0.1 && rmdir lock' });
  expect(await Promise.all([alone(), alone()])).toEqual(['', '']);
  await useProfile({ ...profile, timeoutMs: 100 });
  expect((await failure('bash', { command: 'sleep 600', timeout: 600_000 })).code).toBe('unknown_outcome');
  expect((await failure('web_fetch', { url: origin, timeout: 600 })).code).toBe('timeout');
});
