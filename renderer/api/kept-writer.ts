import { create } from 'zustand';
import { parseJson, stringifyJson } from '#shared/json';
import { failureOf } from './failure';
import { latestWriter } from './latest-writer';
import { useConnection } from './live';

export interface KeptWriter<Value> {
  (key: string, value: Value): void;
  /** The value that has not reached the host yet. */
  unsent(key: string): Value | undefined;
}

/** The latest write that the host refused. */
export const useRefusedWrite = create<{ error?: unknown }>(() => ({}));

/**
 * Sends what a person types to the host. A value that cannot get there waits in the browser's storage, and goes when
 * the connection is back, also after a reload. `Value` is JSON.
 */
export function keptWriter<Value>(
  name: string,
  write: (key: string, value: Value) => Promise<unknown>,
): KeptWriter<Value> {
  const prefix = `repertoire.unsent.${name}.`;
  const unsent = new Map<string, Value>();
  const writeInTurn = latestWriter(write);

  const store = (key: string): void => localStorage.setItem(prefix + key, stringifyJson(unsent.get(key)));

  async function send(key: string, value: Value): Promise<void> {
    unsent.set(key, value);
    try {
      await writeInTurn(key, value);
    } catch (error) {
      if (failureOf(error).code === 'not_connected') return store(key);
      useRefusedWrite.setState({ error });
    }
    if (unsent.get(key) !== value) return;
    unsent.delete(key);
    localStorage.removeItem(prefix + key);
  }

  for (const [item, text] of Object.entries<string>(localStorage)) {
    if (item.startsWith(prefix)) void send(item.slice(prefix.length), parseJson(text) as Value);
  }
  useConnection.subscribe(({ lost }, before) => {
    if (before.lost && !lost) for (const [key, value] of unsent) void send(key, value);
  });
  // Only what may be lost is stored, since the text may hold a key that the host would refuse to keep.
  window.addEventListener('pagehide', () => {
    for (const key of unsent.keys()) store(key);
  });

  return Object.assign((key: string, value: Value): void => void send(key, value), {
    unsent: (key: string) => unsent.get(key),
  });
}
