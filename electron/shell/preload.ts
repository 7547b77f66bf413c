import { contextBridge, ipcRenderer } from 'electron';
import { COMMAND_MESSAGE, CONNECT_MESSAGE, type ShellBridge, type ShellCommand } from '#shared/contract/shell';

type Ports = Parameters<typeof ipcRenderer.postMessage>[2];

// The host is compiled without the DOM, and this is all of it that the preload needs.
declare const window: {
  addEventListener(type: 'message', listener: (event: { source: unknown; data: unknown; ports: Ports }) => void): void;
};

// A port cannot cross the context bridge, so the page posts it to its own window.
window.addEventListener('message', ({ source, data, ports = [] }) => {
  if (source === window && data === CONNECT_MESSAGE) ipcRenderer.postMessage(CONNECT_MESSAGE, null, [...ports]);
});

const bridge: ShellBridge = {
  onCommand(listener) {
    async function collect(): Promise<void> {
      const commands: ShellCommand[] = await ipcRenderer.invoke(COMMAND_MESSAGE);
      for (const command of commands) listener(command);
    }
    ipcRenderer.on(COMMAND_MESSAGE, collect);
    void collect();
    return () => void ipcRenderer.off(COMMAND_MESSAGE, collect);
  },
};
contextBridge.exposeInMainWorld('repertoire', bridge);
