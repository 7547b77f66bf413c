import { BrowserWindow, nativeTheme } from 'electron';
import { COMMAND_MESSAGE, type ShellCommand } from '#shared/contract/shell';
import { showContextMenu } from './context-menu';
import { PAGE_URL } from './page';

/** The app's one window, which on macOS may be closed while the app goes on. */
export interface AppWindow {
  current(): BrowserWindow | undefined;
  show(): BrowserWindow;
  /** A page that is still loading hears nothing, so the command waits until the page takes it. */
  send(command: ShellCommand): void;
  takeCommands(): ShellCommand[];
}

const BEYOND_RELOADING = ['clean-exit', 'launch-failed', 'integrity-failure'];

export function createAppWindow(preload: string): AppWindow {
  const commands: ShellCommand[] = [];
  const current = (): BrowserWindow | undefined => BrowserWindow.getAllWindows()[0];
  function show(): BrowserWindow {
    const window = current() ?? open(preload);
    if (window.isMinimized()) window.restore();
    window.focus();
    return window;
  }
  function send(command: ShellCommand): void {
    commands.push(command);
    show().webContents.send(COMMAND_MESSAGE);
  }
  return { current, show, send, takeCommands: () => commands.splice(0) };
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
  page.on('context-menu', (_event, target) => showContextMenu(window, target));
  // Drafts and runs live in the host, so loading the page again brings everything back.
  page.on('render-process-gone', (_event, { reason }) => {
    if (!BEYOND_RELOADING.includes(reason)) page.reload();
  });
  void window.loadURL(PAGE_URL);
  return window;
}
