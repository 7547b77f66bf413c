import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { findExecutable } from '../base/executables';
import { startingEnvironment } from './login-environment';

const account = (shell, files) => ({
  HOME: tempFolder(files),
  SHELL: findExecutable(shell, process.env),
  PATH: '/usr/bin:/bin:/snap/bin',
});
const bash = (profile) => account('bash', { '.bash_profile': profile });

const AWKWARD = '-----BEGIN 試験-----\nA=b "c"\n\n';
const NOISE = 'echo "Welcome! KEY=wrong"; printf "no newline\\0"; echo oops >&2\n';
const POSIX = `export KEY='${AWKWARD}' https_proxy=http://proxy.test:3128 PATH="/opt/my tools:$PATH"`;
const FISH = `set -gx KEY '${AWKWARD}'; set -gx https_proxy http://proxy.test:3128; set -gx PATH "/opt/my tools" $PATH`;

test.each([
  ['bash', 'bash', { '.bash_profile': NOISE + POSIX }],
  [
    'bash, only when interactive',
    'bash',
    { '.profile': '. ~/.bashrc', '.bashrc': `[[ $- == *i* ]] || return\n${POSIX}` },
  ],
  ['bash that asks a question', 'bash', { '.bash_profile': `read -p 'Update? '\n${POSIX}` }],
  ['bash that sends its output elsewhere', 'bash', { '.bash_profile': `exec >/dev/null; set -C\n${POSIX}` }],
  [
    'bash that leaves a process behind',
    'bash',
    { '.bash_profile': `tail -f --pid=${process.pid} /dev/null &\n${POSIX}` },
  ],
  ['bash that hands over to fish', 'bash', { '.bash_profile': 'exec fish', '.config/fish/config.fish': FISH }],
  ['zsh', 'zsh', { '.zshenv': 'skip_global_compinit=1', '.zprofile': NOISE, '.zshrc': POSIX }],
  ['fish', 'fish', { '.config/fish/config.fish': NOISE + FISH }],
])('the variables of %s arrive whole', (_name, shell, files) => {
  // Without this folder, fish reads every manual page in the background.
  const inherited = account(shell, { ...files, '.local/share/fish/generated_completions/none': '' });
  const { env, problem } = startingEnvironment(inherited, { patienceSeconds: 100 });
  expect(problem).toBeUndefined();
  expect(env).toMatchObject({ KEY: AWKWARD, https_proxy: 'http://proxy.test:3128' });
  const folders = env.PATH.split(':');
  expect(folders[0]).toBe('/opt/my tools');
  expect(folders.filter((folder) => ['/usr/bin', '/snap/bin'].includes(folder))).toHaveLength(2);
  expect(Object.keys(env).filter((name) => /^(PWD|SHLVL|REPERTOIRE_)/.test(name))).toEqual([]);
});

const PROFILE = 'export SSH_AUTH_SOCK=shell REPERTOIRE_HOME=shell NODE_EXTRA_CA_CERTS=shell KEY=shell';
const GIVEN = { SSH_AUTH_SOCK: 'given', REPERTOIRE_HOME: 'given' };

test.each([undefined, 'linux'])(
  "with TERM %s the shell's values win, but not over a setting that the launcher gave",
  (TERM) => {
    const { env } = startingEnvironment({ ...bash(PROFILE), ...GIVEN, TERM });
    expect(env).toMatchObject({ SSH_AUTH_SOCK: 'shell', REPERTOIRE_HOME: 'given', KEY: 'shell' });
  },
);

test("a terminal's environment stays as it is, but for what Electron erased", () => {
  const inherited = { ...bash(`${PROFILE}; touch ~/asked`), ...GIVEN, TERM: 'xterm' };
  expect(startingEnvironment(inherited)).toEqual({ env: inherited });
  expect(existsSync(join(inherited.HOME, 'asked'))).toBe(false);
  const { env } = startingEnvironment(inherited, { erased: ['NODE_EXTRA_CA_CERTS'] });
  expect(env).toEqual({ ...inherited, NODE_EXTRA_CA_CERTS: 'shell' });
});

test('a shell that hangs is ended with what it started, and the cause is given', async () => {
  const inherited = bash('sleep 600 & echo $! >~/pid; wait');
  const { env, problem } = startingEnvironment(inherited, { patienceSeconds: 1.5 });
  expect(env).toEqual(inherited);
  expect(problem).toMatch(/bash, did not start within 1.5 seconds.*REPERTOIRE_READING_ENV/);
  const status = `/proc/${readFileSync(join(inherited.HOME, 'pid'), 'utf8').trim()}/status`;
  await expect.poll(() => existsSync(status) && !/State:\sZ/.test(readFileSync(status, 'utf8'))).toBe(false);
});

test('a start-up file can skip what would end it', () => {
  const { env } = startingEnvironment(bash('[ -n "$REPERTOIRE_READING_ENV" ] || exit; export KEY=found'));
  expect(env.KEY).toBe('found');
});

test('a shell that is gone leaves the inherited environment', () => {
  const inherited = { ...bash(''), SHELL: '/no/such/shell' };
  expect(startingEnvironment(inherited)).toEqual({
    env: inherited,
    problem: expect.stringContaining('/no/such/shell, could not be started'),
  });
});
