import { type ChildProcess, spawn } from 'node:child_process';

/** Ends a child that leads its own process group, with all that it started. */
export function endTree({ pid }: Pick<ChildProcess, 'pid'>, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32') spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, signal);
  } catch {
    // The group is already empty.
  }
}
