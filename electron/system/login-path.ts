import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';

const MARK = '__REPERTOIRE_PATH__';
const PATIENCE_MS = 3_000;

/**
 * An app started from a dock or launcher has a bare PATH, so this asks the user's shell for theirs.
 * A profile that fails or hangs leaves the inherited one.
 */
export async function loginPath(env: NodeJS.ProcessEnv, patienceMs = PATIENCE_MS): Promise<string | undefined> {
  if (process.platform === 'win32') return env.PATH;
  const script = `echo ${MARK}; /usr/bin/printenv PATH; echo ${MARK}`;
  const shell = spawn(env.SHELL || '/bin/sh', ['-ilc', script], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: patienceMs,
    // An interactive shell ignores SIGTERM.
    killSignal: 'SIGKILL',
  });
  // Not the end of the output: something that the profile started may hold the pipe open for good.
  const found = await new Promise<string>((resolve) => {
    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      const [, path, after] = output.split(MARK);
      if (path !== undefined && after !== undefined) resolve(path.trim());
    });
    shell.on('error', () => resolve('')).on('close', () => resolve(''));
    setTimeout(resolve, patienceMs, '').unref();
  });
  shell.stdout.destroy();
  const folders = [found, env.PATH ?? ''].flatMap((path) => path.split(delimiter));
  return [...new Set(folders)].filter(Boolean).join(delimiter);
}
