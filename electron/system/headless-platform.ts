import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { Failure } from '#shared/failure';
import type { Platform } from '../foundation/platform';
import { secretFile } from '../foundation/secret-file';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

async function openWithDesktop(target: string, flags: string[] = []): Promise<void> {
  const opener = OPENERS[process.platform] ?? 'xdg-open';
  const child = spawn(opener, [...flags, target], { detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn').catch(() => {
    throw new Failure('no_opener', `${opener} is not installed, so open it yourself: ${target}`);
  });
}

/** The platform outside Electron: no dialogs, no notifications and no keychain. */
export function headlessPlatform(home: string): Platform {
  return {
    secrets: secretFile(join(home, 'secrets.json')),
    notify() {},
    openLink: openWithDesktop,
    openFile: openWithDesktop,
    // On macOS the folder could itself be an app, which opening would start.
    showFile: (path) =>
      process.platform === 'darwin' ? openWithDesktop(path, ['-R']) : openWithDesktop(dirname(path)),
  };
}
