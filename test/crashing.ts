import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { type CliOptions, spawnCli } from './cli';
import { type Files, tempFolder } from './files';
import { programPath } from './runs';

/** The built command as a process that the test may signal. It is killed when the test ends. */
export function background(args: string[], options: CliOptions) {
  const child = spawnCli(args, options);
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  const ended = once(child, 'close').then(([exit]) => ({ exit, stdout }));
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await kill()));
  return { child, ended, kill };
}

/** Runs the first of these programs in another process, which may write and run commands. */
export function runElsewhere(files: Files, { home, env }: CliOptions) {
  const workdir = tempFolder({ hold: '' });
  const path = programPath(files);
  const args = ['run', path, '--task', 'Go', '--workdir', workdir, '--allow', 'write,command', '--json'];
  return { ...background(args, { home, env }), workdir, path };
}

/** How many processes have a working folder whose path holds this text. Sandboxed ones count too. */
export function processesIn(folder: string) {
  const folderOf = (pid: string) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`);
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && folderOf(pid).includes(folder)).length;
}

export const noProcessIn = (folder: string) => expect.poll(() => processesIn(folder)).toBe(0);
