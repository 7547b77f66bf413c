// The window's side: the built preload in a context of its own, under a page that connects as renderer/ does.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { strict } from './machine.mjs';
import { originOf } from './session.mjs';

const handlers = new Map();

export const ipcMain = strict(
  'ipcMain',
  Object.assign(new EventEmitter(), {
    handle(channel, handler) {
      if (handlers.has(channel)) throw new Error(`Attempted to register a second handler for '${channel}'`);
      handlers.set(channel, handler);
    },
  }),
);

/** A `MessagePortMain`: an emitter with no `addEventListener`, which holds its messages until it is started. */
function mainSide(port) {
  const emitter = Object.assign(new EventEmitter(), {
    postMessage: (message) => port.postMessage(message),
    start: () => port.on('message', (data) => emitter.emit('message', { data, ports: [] })),
    close: () => port.close(),
  });
  port.on('close', () => emitter.emit('close'));
  return emitter;
}

export async function loadPage(url, preload, senderFrame = { origin: originOf(url), parent: null }) {
  await nextTurn();
  const incoming = new EventEmitter();
  const ipcRenderer = strict('ipcRenderer', {
    on: (channel, listener) => incoming.on(channel, listener),
    off: (channel, listener) => incoming.off(channel, listener),
    postMessage: (channel, message, ports) =>
      ipcMain.emit(channel, { senderFrame, ports: ports.map(mainSide) }, message),
    async invoke(channel, ...args) {
      await nextTurn();
      return structuredClone(await handlers.get(channel)({ senderFrame }, ...args));
    },
  });
  const events = new EventEmitter();
  const window = { addEventListener: (type, listener) => events.on(type, listener) };
  const exposed = {};
  const contextBridge = strict('contextBridge', { exposeInMainWorld: (name, api) => (exposed[name] = api) });
  function require(name) {
    if (name !== 'electron') throw new Error(`A sandboxed preload cannot load ${name}`);
    return strict('electron', { ipcRenderer, contextBridge });
  }
  runInNewContext(readFileSync(preload, 'utf8'), { window, require });

  const { port1, port2 } = new MessageChannel();
  events.emit('message', { source: window, data: 'repertoire:connect', ports: [port2] });
  const commands = [];
  let isListening = false;
  return {
    client: createORPCClient(new RPCLink({ port: port1 })),
    isServed: () => port2.listenerCount('message') > 0,
    receive: (channel, args) => void setImmediate(() => incoming.emit(channel, {}, ...structuredClone(args))),
    /** The commands so far. Like the UI, which has to render first, it starts to listen long after it has loaded. */
    commands() {
      if (!isListening) exposed.repertoire.onCommand((command) => commands.push(command));
      isListening = true;
      return commands;
    },
    close: () => port1.close(),
  };
}
