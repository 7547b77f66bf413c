import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';

const PATIENCE_MS = 3_000;
const MARK = '__REPERTOIRE_PATH__';

function askShell(shell: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  // The marks set the answer apart from whatever the profile prints.
  const script = `echo ${MARK}; /usr/bin/printenv PATH; echo ${MARK}`;
  const child = spawn(shell, ['-i', '-l', '-c', script], { env, stdio: ['ignore', 'pipe', 'ignore'], detached: true });
  return new Promise((resolve) => {
    const finish = (path?: string): void => {
      clearTimeout(timer);
      child.stdout.destroy();
      resolve(path);
    };
    const timer = setTimeout(() => {
      if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
      finish();
    }, PATIENCE_MS);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk) => {
      output = (output + chunk).slice(-65_536);
      const [, path, rest] = output.split(MARK);
      if (rest !== undefined) finish(path?.trim());
    });
    child.on('error', () => finish()).on('close', () => finish());
  });
}

/** The given PATH, followed by what the login shell adds. A desktop launcher passes on little of that. */
export async function loginPath(env: NodeJS.ProcessEnv): Promise<string> {
  const fromShell = env.SHELL && process.platform !== 'win32' ? await askShell(env.SHELL, env) : undefined;
  const folders = [env.PATH, fromShell].flatMap((path) => path?.split(delimiter) ?? []);
  return [...new Set(folders)].join(delimiter);
}
