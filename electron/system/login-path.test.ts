import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { loginPath } from './login-path';

const withProfile = (profile) => ({
  HOME: tempFolder({ '.bash_profile': profile }),
  SHELL: '/bin/bash',
  PATH: '/usr/bin:/bin',
});

test.each([
  ['a plain profile', ''],
  ['one that prints a banner', 'echo "Welcome! PATH=/wrong"; printf "no newline"\n'],
  ['one that leaves a process behind', 'sleep 2 &\n'],
])('a folder that only the profile adds is found, with %s', async (_name, preamble) => {
  const folders = (await loginPath(withProfile(`${preamble}export PATH="/opt/my tools:$PATH"`), 60_000)).split(':');
  expect(folders[0]).toBe('/opt/my tools');
  expect(folders.filter((folder) => folder === '/usr/bin')).toHaveLength(1);
});

test('a profile that hangs, or a shell that is gone, leaves the inherited PATH', async () => {
  expect(await loginPath(withProfile('kill -STOP $$'), 200)).toBe('/usr/bin:/bin');
  expect(await loginPath({ ...withProfile(''), SHELL: '/no/such/shell' })).toBe('/usr/bin:/bin');
});
