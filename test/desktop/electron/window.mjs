import { EventEmitter } from 'node:events';
import { windowClosed, windows } from './app.mjs';
import { afterReady, on, screen, strict } from './machine.mjs';
import { loadPage } from './page.mjs';
import { defaultSession } from './session.mjs';

/** Once the window has gone, any use of it or of its contents throws. */
function mortal(name, isGone, members) {
  return new Proxy(strict(name, Object.assign(new EventEmitter(), members)), {
    get(target, key) {
      if (isGone() && key in members) throw new TypeError('Object has been destroyed');
      return target[key];
    },
  });
}

/** For each window, what only the person in front of it knows or can do. */
export const seen = new WeakMap();

export function BrowserWindow({ webPreferences }) {
  afterReady('BrowserWindow');
  const { preload, sandbox, contextIsolation, nodeIntegration } = webPreferences;
  if (!sandbox || !contextIsolation || nodeIntegration) throw new Error('The stand-in runs only isolated pages');
  const state = { focused: true, minimized: false, page: undefined, loading: undefined };
  const isGone = () => !windows.has(window);

  function load(url) {
    state.page?.close();
    state.page = undefined;
    state.loading = loadPage(url, preload).then((page) => (state.page = page));
    return state.loading;
  }

  const webContents = mortal('webContents', isGone, {
    session: defaultSession,
    // Nothing is queued for a page that does not listen yet.
    send: (channel, ...args) => state.page?.receive(channel, args),
    reload: () => void load(state.url),
    setWindowOpenHandler: (handler) => (state.onOpen = handler),
    replaceMisspelling: (word) => (screen.corrected = word),
  });
  const window = mortal('BrowserWindow', isGone, {
    webContents,
    async loadURL(url) {
      state.url = url;
      await load(url);
    },
    isFocused: () => state.focused,
    isMinimized: () => state.minimized,
    focus: () => (state.focused = !state.minimized),
    restore: () => (state.minimized = false),
    close() {
      state.page?.close();
      windowClosed(window);
    },
    ...on('win32', { setOverlayIcon: (image, description) => (screen.badge = image ? description : undefined) }),
  });
  windows.add(window);
  seen.set(window, state);
  return window;
}

BrowserWindow.getAllWindows = () => [...windows];
