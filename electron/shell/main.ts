import { join } from 'node:path';
import { app, dialog, ipcMain } from 'electron';
import { CONNECT_MESSAGE } from '#shared/contract/shell';
import { isFailure, messageOf } from '#shared/failure';
import { servePort } from '../api/port';
import { installationAt } from '../base/installation';
import { dataFolder } from '../base/paths';
import { createHost, type Host } from '../host';
import { ensureDataFolder } from '../storage/open';
import { requireWritable } from '../store/whole-file';
import { loginPath } from '../system/login-path';
import { installMenu } from './menu';
import { isOwnPage, registerPageScheme, servePage } from './page';
import { desktopPlatform } from './platform';
import { offerRestore, restoreAndRestart } from './restore';
import { type AppWindow, createAppWindow } from './window';

const { root, resources, ui } = installationAt(app.getAppPath());
const home = dataFolder(process.env);

launch().catch(giveUp);

/** All before the first `await` has to happen before Electron is ready. */
async function launch(): Promise<void> {
  requireWritable(home);
  // The single-instance lock lives in userData, which makes it one instance for each data folder.
  app.setPath('userData', ensureDataFolder(join(home, 'window')));
  if (!app.requestSingleInstanceLock()) return app.quit();
  registerPageScheme();
  // Windows shows notifications only for the id of the installer's shortcut, which is the builder's appId.
  if (process.platform === 'win32') app.setAppUserModelId('app.repertoire.desktop');
  await app.whenReady();
  await start();
}

async function start(): Promise<void> {
  const window = createAppWindow(join(root, 'out', 'shell', 'preload.cjs'));
  const starting = startHost(window);
  let closing: Promise<void> | undefined;
  function closeHost(): Promise<void> {
    closing ??= starting.then(
      (host) => host.close(),
      // One that never started has nothing to close.
      () => {},
    );
    return closing;
  }
  ipcMain.on(CONNECT_MESSAGE, async ({ senderFrame, ports: [port] }) => {
    const host = await starting.catch(() => undefined);
    if (host && port && isOwnPage(senderFrame)) servePort(host, port);
  });
  servePage(ui);
  installMenu(window.send, () => void restoreAndRestart(home, window, closeHost));
  window.show();

  app.on('second-instance', window.show).on('activate', window.show);
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    closeHost().finally(() => app.exit());
  });
  await starting.catch(async (error) => {
    if (!isFailure(error, 'damaged_database')) throw error;
    await offerRestore(home, window, error.message);
  });
}

async function startHost(window: AppWindow): Promise<Host> {
  const [PATH, platform] = await Promise.all([loginPath(process.env), desktopPlatform(home, window)]);
  return createHost({ home, resources, platform, env: { ...process.env, PATH }, resident: true });
}

function giveUp(error: unknown): void {
  dialog.showErrorBox('Repertoire could not start', messageOf(error));
  app.exit(1);
}
