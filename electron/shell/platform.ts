import { dialog, Notification, shell } from 'electron';
import { Failure } from '#shared/failure';
import type { Platform } from '../foundation/platform';
import { headlessPlatform } from '../system/headless-platform';
import { openKeychain } from './keychain';
import type { AppWindow } from './window';

export async function desktopPlatform(home: string, window: AppWindow): Promise<Platform> {
  return {
    secrets: await openKeychain(home, headlessPlatform(home).secrets),
    async pickFolder(title) {
      const { filePaths } = await dialog.showOpenDialog(window.show(), {
        title,
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    notify(notice) {
      if (window.current()?.isFocused() || !Notification.isSupported()) return;
      new Notification(notice).on('click', () => window.send('inbox')).show();
    },
    openLink: (url) => shell.openExternal(url),
    showFile: async (path) => shell.showItemInFolder(path),
    async openFile(path) {
      const complaint = await shell.openPath(path);
      if (complaint) throw new Failure('no_opener', `${path} could not be opened: ${complaint}`);
    },
  };
}
