import { spawn } from 'node:child_process';
import { app } from 'electron';
import { isWithin } from '../base/paths';

export function restart(): void {
  if (process.platform === 'linux') startAfterExit();
  else app.relaunch();
  app.exit();
}

/**
 * On Linux, `app.relaunch` goes through a helper that fails an AppImage twice. It runs from the image's mount, which
 * ends with this process. And it may gain no privileges, which mounting needs, as does Chromium's setuid sandbox.
 */
function startAfterExit(): void {
  const { APPIMAGE, APPDIR } = process.env;
  // A terminal inside another AppImage passes on that one's variables.
  const program = APPIMAGE && APPDIR && isWithin(APPDIR, process.execPath) ? APPIMAGE : process.execPath;
  // `read` returns when this process has ended, and with it the single-instance lock.
  spawn('/bin/sh', ['-c', 'read -r _; exec "$@"', 'sh', program, ...process.argv.slice(1)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
}
