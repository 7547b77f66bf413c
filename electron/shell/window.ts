import { BrowserWindow, nativeTheme } from 'electron';
import { COMMAND_MESSAGE, type ShellCommand } from '#shared/contract/shell';
import { PAGE_URL } from './page';

/** The app's one window, which on macOS may be closed while the app goes on. */
export interface AppWindow {
  current(): BrowserWindow | undefined;
  show(): BrowserWindow;
  send(command: ShellCommand): void;
}

const BEYOND_RELOADING = ['clean-exit', 'launch-failed', 'integrity-failure'];

export function createAppWindow(preload: string): AppWindow {
  const current = (): BrowserWindow | undefined => BrowserWindow.getAllWindows()[0];
  function show(): BrowserWindow {
    const window = current() ?? open(preload);
    if (window.isMinimized()) window.restore();
    window.focus();
    return window;
  }
  return { current, show, send: (command) => show().webContents.send(COMMAND_MESSAGE, command) };
}

function open(preload: string): BrowserWindow {
  const window = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    width: 1280,
    height: 820,
    minWidth: 740,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111113' : '#ffffff',
    webPreferences: { preload, contextIsolation: true, sandbox: true, nodeIntegration: false },
  });
  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-navigate', (event) => {
    if (event.url.split('#')[0] !== PAGE_URL) event.preventDefault();
  });
  // Drafts and runs live in the host, so loading the page again brings everything back.
  page.on('render-process-gone', (_event, { reason }) => {
    if (!BEYOND_RELOADING.includes(reason)) page.reload();
  });
  void window.loadURL(PAGE_URL);
  return window;
}
