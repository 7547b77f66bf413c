import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder, writeFiles } from '../files';
import { startMockProvider } from '../mock-provider';
import { authority, internet } from '../network';
import { launch } from './launch';

const fromLauncher = (profile) => ({
  TERM: undefined,
  REPERTOIRE_HOME: undefined,
  XDG_DATA_HOME: undefined,
  SHELL: '/bin/bash',
  HOME: tempFolder({ '.bash_profile': profile }),
});

test.each([
  ['darwin', 'REPERTOIRE_HOME', 'mine'],
  ['linux', 'XDG_DATA_HOME', 'mine/repertoire'],
])(
  "from a launcher on %s, the shell's keys count, and its %s places the data and the lock",
  async (platform, name, folder) => {
    const env = fromLauncher(`export ${name}="$HOME/mine" ANTHROPIC_API_KEY=sk-ant-from-the-login-shell`);
    const app = await launch({ platform, env });
    expect(await app.call('system.info')).toMatchObject({ dataFolder: join(env.HOME, folder) });
    expect(existsSync(join(env.HOME, folder, 'window/SingletonLock'))).toBe(true);
    const { providers } = await app.call('models.settings');
    expect(providers).toContainEqual(expect.objectContaining({ id: 'anthropic', keySource: 'environment' }));
    expect(await app.screen()).toMatchObject({ dialogs: [] });
  },
);

test('the folder that a launcher has opened so far stays open, until the person switches to the shell’s', async () => {
  const env = fromLauncher('');
  const nameInShell = (name) => writeFiles(env.HOME, { '.bash_profile': `export REPERTOIRE_HOME=~/${name}` });
  async function open(...answers) {
    const app = await launch({ platform: 'darwin', env, answers });
    const { dataFolder } = await app.call('system.info');
    const { dialogs } = await app.quit();
    return [dataFolder, ...dialogs];
  }
  const [usual] = await open();
  const asked = (name) => [usual, expect.stringMatching(`so far are in ${usual}[^]*names ${env.HOME}/${name}`)];

  nameInShell('first');
  expect(await open()).toEqual(asked('first'));
  expect(await open('Keep This Folder')).toEqual(asked('first'));
  expect(await open()).toEqual([usual]);

  nameInShell('second');
  const switching = await launch({ platform: 'darwin', env, answers: ['Switch and Restart'] });
  expect(await switching.ended).toMatchObject({ code: 0, relaunched: true });
  expect(await open()).toEqual([join(env.HOME, 'second')]);
});

test('a shell that gives no answer is reported, and the app opens all the same', async () => {
  const app = await launch({ env: fromLauncher('exit 1') });
  expect(await app.call('runs.inbox')).toEqual([]);
  expect(await app.screen()).toMatchObject({ dialogs: [expect.stringContaining('/bin/bash, ended early')] });
});

test("the packed app goes through the system's proxy, and trusts the authority that its fuse erased", async () => {
  const mock = await startMockProvider([]);
  onTestFinished(mock.close);
  const { origin, pathname } = new URL(mock.env('local').REPERTOIRE_LOCAL_URL);
  const {
    address,
    seen,
    env: { NODE_EXTRA_CA_CERTS },
  } = await internet({ 'models.test': origin });
  const { SHELL, HOME } = fromLauncher(`export NODE_EXTRA_CA_CERTS='${NODE_EXTRA_CA_CERTS}'`);
  const app = await launch({ packaged: true, proxy: `PROXY ${address}`, env: { SHELL, HOME, NODE_EXTRA_CA_CERTS } });
  expect(
    await app.call('models.connect', { provider: 'local', baseUrl: `https://models.test${pathname}` }),
  ).not.toEqual([]);
  expect(seen).toContain('CONNECT models.test:443');
});

test('on Windows, the packed app finds that authority among the saved variables', async () => {
  const folder = tempFolder({
    'Zoë ca.pem': (await authority()).cert,
    // What cmd prints for chcp, and for reg with the user's variable and then the computer's.
    shell: String.raw`#!/bin/sh
      printf 'Active code page: 65001\r\n\r\nHKEY_CURRENT_USER\\Environment\r\n'
      printf '    NODE_EXTRA_CA_CERTS    %s    %s\r\n\r\n' REG_EXPAND_SZ '%USERPROFILE%/Zoë ca.pem' REG_SZ other.pem`,
  });
  const ComSpec = join(folder, 'shell');
  chmodSync(ComSpec, 0o755);
  const app = await launch({ platform: 'win32', packaged: true, env: { ComSpec, USERPROFILE: folder } });
  expect(await app.call('system.doctor')).toContainEqual(
    expect.objectContaining({
      id: 'certificates',
      ok: true,
      detail: expect.stringContaining(`1 in ${folder}/Zoë ca.pem`),
    }),
  );
});
