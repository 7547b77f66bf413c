import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../files';
import { testHost } from '../host';
import { launch } from './launch';

async function darkBackup() {
  const host = testHost();
  await host.system.setTheme({ theme: 'dark' });
  return (await host.system.backUp({ destination: tempFolder() })).path;
}

/** It notes which file was started, with what, and whether the app before it still held the lock. */
const RECORDER = `#!/bin/sh
[ -e "$REPERTOIRE_HOME/window/SingletonLock" ] && lock=held || lock=free
printf '%s\\n' "\${0##*/}" "$@" $lock >"$REPERTOIRE_HOME/started"`;

test.each([
  ['an AppImage', '.mount_Repert', 'My Repertoire.AppImage'],
  ['an installed app, started from inside another AppImage,', 'opt', 'repertoire-app'],
])('after a restore, %s starts again once it has ended', async (_name, folder, started) => {
  const programs = ['My Repertoire.AppImage', `${folder}/repertoire-app`];
  const root = tempFolder(Object.fromEntries(programs.map((path) => [path, RECORDER])));
  const [APPIMAGE, execPath] = programs.map((path) => join(root, path));
  for (const path of [APPIMAGE, execPath]) chmodSync(path, 0o755);
  const env = { APPIMAGE, APPDIR: join(root, '.mount_Repert') };
  const app = await launch({ execPath, env, args: ['--lang=a b'], answers: [await darkBackup(), 'Restore'] });
  await app.does('choose', 'Restore from Backup…');
  expect(await app.ended).toMatchObject({ code: 0 });
  await expect.poll(() => readFileSync(join(app.home, 'started'), 'utf8')).toBe(`${started}\n--lang=a b\nfree\n`);
  expect(await testHost({ home: app.home }).system.theme()).toBe('dark');
});

test('a damaged database leads to a restore, and then to a restart that counts as no failure', async () => {
  const home = tempFolder();
  writeFiles(home, { 'repertoire.db': 'not a database' });
  const app = await launch({
    platform: 'darwin',
    home,
    answers: ['Restore from Backup…', await darkBackup(), 'Restore'],
  });
  expect(await app.ended).toMatchObject({ code: 0, relaunched: true });
  expect(await testHost({ home }).system.theme()).toBe('dark');
});
