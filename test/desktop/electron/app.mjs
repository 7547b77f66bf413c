import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterReady, beforeReady, life, machine, on, screen, strict } from './machine.mjs';

export const windows = new Set();

let announceReady;
const ready = new Promise((resolve) => (announceReady = resolve));
let userData;
let isEnding = false;

export const app = strict(
  'app',
  Object.assign(new EventEmitter(), {
    isPackaged: machine.packaged,
    getAppPath: () => machine.root,
    whenReady: () => ready,
    setPath(name, path) {
      beforeReady('app.setPath');
      if (name !== 'userData' || !statSync(path).isDirectory()) throw new Error('Failed to set path');
      userData = path;
    },
    requestSingleInstanceLock() {
      const lock = join(userData, 'SingletonLock');
      if (existsSync(lock)) {
        process.kill(Number(readFileSync(lock, 'utf8')), 'SIGUSR2');
        return false;
      }
      process.on('SIGUSR2', () => ready.then(() => app.emit('second-instance', {}, [], process.cwd())));
      writeFileSync(lock, String(process.pid));
      process.on('exit', () => rmSync(lock, { force: true }));
      return true;
    },
    relaunch() {
      // Its helper runs from the image's mount, and goes with it.
      if (!process.execPath.includes('/.mount_')) screen.relaunched = true;
    },
    quit() {
      isEnding = true;
      for (const window of windows) window.close();
      let prevented = false;
      app.emit('will-quit', { preventDefault: () => (prevented = true) });
      if (!prevented) app.exit();
    },
    /** The script that called it runs on to its end. */
    exit(code = 0) {
      isEnding = true;
      process.exitCode = code;
      for (const window of windows) window.close();
      setImmediate(() => process.send({ last: screen }, () => process.exit()));
    },
    dock: machine.platform === 'darwin' ? strict('dock', { bounce: () => screen.bounces++ }) : undefined,
    ...on('win32', { setAppUserModelId: (id) => (screen.appId = id) }),
    ...on('linux darwin', {
      setBadgeCount(count) {
        afterReady('app.setBadgeCount');
        screen.badge = count === 0 ? undefined : count;
        return true;
      },
    }),
  }),
);

/** Electron is ready only after the main script's first tick. */
export function becomeReady() {
  if (isEnding) return;
  life.ready = true;
  app.emit('ready');
  announceReady();
}

export function windowClosed(window) {
  windows.delete(window);
  if (windows.size === 0 && !isEnding && !app.emit('window-all-closed')) app.quit();
}
