import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Failure, messageOf } from '#shared/failure';
import type { Platform } from '../foundation/platform';
import { secretFile } from '../foundation/secret-file';

const notOpened = (target: string, error: unknown): Failure =>
  new Failure('no_opener', `Nothing here could open it (${messageOf(error)}), so open it yourself: ${target}`);

async function openWithDesktop(target: string): Promise<void> {
  const { default: open } = await import('open');
  await open(target).catch((error) => Promise.reject(notOpened(target, error)));
}

/** On macOS the file's folder could itself be an app, which opening would start. */
async function showInFinder(path: string): Promise<void> {
  await promisify(execFile)('open', ['-R', path]).catch((error) => Promise.reject(notOpened(path, error)));
}

/** The platform outside Electron: no dialogs, no notifications and no keychain. */
export function headlessPlatform(home: string): Platform {
  return {
    secrets: secretFile(join(home, 'secrets.json')),
    notify() {},
    openLink: openWithDesktop,
    openFile: openWithDesktop,
    showFile: (path) => (process.platform === 'darwin' ? showInFinder(path) : openWithDesktop(dirname(path))),
  };
}
