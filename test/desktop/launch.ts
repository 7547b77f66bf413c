import { fork } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { CLEAN_ENV, ROOT } from '../environment';
import { tempFolder } from '../files';

export interface Machine {
  platform: 'linux' | 'darwin' | 'win32';
  home: string;
  /** Over that of a terminal. */
  env: NodeJS.ProcessEnv;
  packaged: boolean;
  execPath: string;
  args: string[];
  /** The password that the system's keychain holds for the app. Without one, no keychain answers. */
  keyring: string;
  signed: boolean;
  /** The system's proxy, as a PAC result. */
  proxy: string;
  /** What the person answers in dialogs, in turn. */
  answers: string[];
}

export const PAGE = '<!doctype html><title>Repertoire</title>';

/** The built shell and host. The page is a placeholder, since these tests do not build the UI. */
function installation() {
  const root = tempFolder({ 'dist/index.html': PAGE, 'private.txt': 'private' });
  for (const folder of ['out', 'resources']) symlinkSync(join(ROOT, folder), join(root, folder));
  return root;
}

/** Starts the built shell in a process of its own. `does` names an action of the person in process.mjs. */
export async function launch({ home = tempFolder(), env, ...given }: Partial<Machine> = {}) {
  const defaults = { platform: 'linux', packaged: false, execPath: '/opt/none/repertoire-app', args: [], answers: [] };
  const child = fork(
    join(import.meta.dirname, 'process.mjs'),
    [JSON.stringify({ ...defaults, ...given, root: installation() })],
    {
      env: { ...CLEAN_ENV, TERM: 'xterm', REPERTOIRE_HOME: home, ...env },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    },
  );
  const replies = new Map();
  let last: object | undefined;
  child.on('message', (message) => {
    if (message.last) last = message.last;
    else replies.get(message.id)(message);
  });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code], stderr]) => ({
    code,
    stderr,
    ...last,
  }));
  const reply = (id) => Promise.race([new Promise((resolve) => replies.set(id, resolve)), ended]);

  async function does(action: string, ...args: unknown[]) {
    const id = replies.size;
    child.send({ id, action, args }, () => {});
    const { result, error, stderr } = await reply(id);
    if (error ?? stderr) throw new Error(error ?? stderr);
    return result;
  }
  const quit = () => does('quit').then(() => ended);
  onTestFinished(async () => {
    child.kill();
    // Whatever Electron would have thrown ends up here.
    expect((await ended).stderr).toBe('');
  });
  await reply(0);
  return {
    home,
    does,
    quit,
    ended,
    call: (name: string, input?: unknown) => does('call', name, input),
    screen: () => does('screen'),
  };
}
