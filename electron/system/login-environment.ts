import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { messageOf } from '#shared/failure';
import { endTree } from '../base/end-tree';
import { savedVariable } from './windows-variables';

const PATIENCE_SECONDS = 10;

/** Names the file for the answer. A start-up file can also tell by it that nobody is typing. */
const ANSWER_FILE = 'REPERTOIRE_READING_ENV';

/** Written so that any shell can run it. The answer goes to a file, where nothing that is printed can mix with it. */
const COMMAND = `/bin/sh -c '/usr/bin/env -0 >"$${ANSWER_FILE}"'`;

const ABOUT_THAT_SHELL = ['_', 'PWD', 'OLDPWD', 'SHLVL', ANSWER_FILE];

/** What a desktop session inherits from the console that started it. */
const NO_TERMINAL = ['', 'linux', 'dumb', 'unknown'];

export interface StartingEnvironment {
  env: NodeJS.ProcessEnv;
  /** Why the login shell's variables are missing, and what to do. */
  problem?: string;
}

/**
 * The environment that the app would have if it were started from a terminal: a dock or a launcher gives it a bare
 * one. `erased` names variables that it lacks even then. It blocks, because the data folder depends on the answer.
 */
export function startingEnvironment(
  inherited: NodeJS.ProcessEnv,
  { erased = [], patienceSeconds = PATIENCE_SECONDS }: { erased?: string[]; patienceSeconds?: number } = {},
): StartingEnvironment {
  const fromTerminal = !NO_TERMINAL.includes(inherited.TERM ?? '');
  if (process.platform === 'win32') {
    // In place, since a copy of `process.env` would no longer ignore the case of names.
    for (const name of erased) {
      const value = savedVariable(name, inherited);
      if (value) inherited[name] = value;
    }
    return { env: inherited };
  }
  if (fromTerminal && erased.length === 0) return { env: inherited };
  try {
    const login = askLoginShell(inherited, patienceSeconds);
    if (fromTerminal) return { env: { ...only(login, (name) => erased.includes(name)), ...inherited } };
    return { env: merged(inherited, login) };
  } catch (error) {
    const problem =
      `${messageOf(error)}, so keys and settings from its start-up files are missing, REPERTOIRE_HOME among them. ` +
      `Start Repertoire from a terminal, or have those files skip what waits or exits when ${ANSWER_FILE} is set.`;
    return { env: inherited, problem: fromTerminal ? undefined : problem };
  }
}

const only = (env: NodeJS.ProcessEnv, keep: (name: string) => boolean): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));

/** The shell's values win, as they would in a terminal. A setting of ours that the launcher gave was meant, and stays. */
function merged(inherited: NodeJS.ProcessEnv, login: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const folders = [login.PATH, inherited.PATH].flatMap((path = '') => path.split(delimiter));
  return {
    ...inherited,
    ...only(login, (name) => !ABOUT_THAT_SHELL.includes(name)),
    ...only(inherited, (name) => name.startsWith('REPERTOIRE_')),
    PATH: [...new Set(folders)].filter(Boolean).join(delimiter),
  };
}

function askLoginShell(env: NodeJS.ProcessEnv, patienceSeconds: number): NodeJS.ProcessEnv {
  const shell = env.SHELL || userInfo().shell || '/bin/sh';
  // The C shells take -l only as their sole argument.
  const flags = /^t?csh$/.test(basename(shell)) ? ['-i', '-c'] : ['-i', '-l', '-c'];
  // The Dock sets no locale, and without one fish garbles whatever is not ASCII.
  const locale = env.LANG ? {} : { LC_CTYPE: process.platform === 'darwin' ? 'UTF-8' : 'C.UTF-8' };
  const folder = mkdtempSync(join(tmpdir(), 'repertoire-env-'));
  const answer = join(folder, 'env');
  // A start-up file may hand over to another shell, with `exec fish`, which then reads the command from its input.
  writeFileSync(join(folder, 'input'), `${COMMAND}\n`);
  const input = openSync(join(folder, 'input'), 'r');
  try {
    const ended = spawnSync(shell, [...flags, COMMAND], {
      env: { ...locale, ...env, [ANSWER_FILE]: answer },
      // Not pipes, which whatever the start-up files leave running would hold open.
      stdio: [input, 'ignore', 'ignore'],
      timeout: patienceSeconds * 1000,
      // An interactive shell ignores SIGTERM.
      killSignal: 'SIGKILL',
      // In a session of its own it cannot take over a terminal. Node's types list this option only for `spawn`.
      ...{ detached: true },
    });
    if (!ended.pid) throw new Error(`Your shell, ${shell}, could not be started (${messageOf(ended.error)})`);
    const hung = ended.signal === 'SIGKILL';
    if (hung) endTree(ended);
    const entries = existsSync(answer) ? readFileSync(answer, 'utf8').matchAll(/([^=\0]+)=([^\0]*)\0/g) : [];
    const variables = [...entries].map(([, name, value]) => [name, value]);
    if (variables.length > 0) return Object.fromEntries(variables);
    throw new Error(
      `Your shell, ${shell}, ${hung ? `did not start within ${patienceSeconds} seconds` : 'ended early'}`,
    );
  } finally {
    closeSync(input);
    rmSync(folder, { recursive: true, force: true });
  }
}
