import { create, createStore, type StoreApi } from 'zustand';
import { parseJson, stringifyJson } from '#shared/json';
import { failureOf } from './failure';
import { latestWriter } from './latest-writer';
import { useConnection } from './live';

export interface KeptWriter<Value> {
  (key: string, value: Value): void;
  /** By key and oldest first, what the host does not have. A window shows this over the host's copy. */
  typed: StoreApi<ReadonlyMap<string, Value>>;
}

/** The latest write that the host refused. */
export const useRefusedWrite = create<{ error?: unknown }>(() => ({}));

/**
 * Sends what a person types to the host. A value that cannot get there waits in the browser's storage, where the other
 * tabs see it, and the first tab to reach the host sends it. `Value` is JSON. `write` answers false when the host will
 * not keep a value, which then stays in this window alone.
 */
export function keptWriter<Value>(
  name: string,
  write: (key: string, value: Value) => Promise<unknown>,
  onSentElsewhere?: (key: string) => void,
): KeptWriter<Value> {
  const prefix = `repertoire.unsent.${name}.`;
  const typed = createStore<ReadonlyMap<string, Value>>(() => new Map());
  const [sending, waiting] = [new Set<string>(), new Set<string>()];

  function setTyped(key: string, value?: Value): void {
    const values = new Map(typed.getState());
    values.delete(key);
    typed.setState(value === undefined ? values : values.set(key, value), true);
  }

  function store(key: string): void {
    localStorage.setItem(prefix + key, stringifyJson(typed.getState().get(key)));
    waiting.add(key);
  }

  const writeInTurn = latestWriter<Value>(async (key, value) => {
    const isKept = await write(key, value).then(
      (answer) => answer !== false,
      (error: unknown) => {
        if (failureOf(error).code === 'not_connected') throw error;
        useRefusedWrite.setState({ error });
        return false;
      },
    );
    localStorage.removeItem(prefix + key);
    waiting.delete(key);
    if (isKept && typed.getState().get(key) === value) setTyped(key);
  });

  function send(key: string, value: Value): void {
    setTyped(key, value);
    sending.add(key);
    void writeInTurn(key, value)
      .catch(() => store(key))
      .finally(() => sending.delete(key));
  }

  /** What is no longer stored was sent by another tab, where it may have been changed since. */
  function sendStored(key: string): void {
    const text = localStorage.getItem(prefix + key);
    if (text === null) {
      waiting.delete(key);
      setTyped(key);
      onSentElsewhere?.(key);
    } else send(key, parseJson(text) as Value);
  }

  for (const item of Object.keys(localStorage)) if (item.startsWith(prefix)) sendStored(item.slice(prefix.length));
  useConnection.subscribe(({ lost }, before) => {
    if (before.lost && !lost) for (const key of waiting) if (!sending.has(key)) sendStored(key);
  });
  window.addEventListener('storage', ({ key: item, newValue }) => {
    if (!item?.startsWith(prefix) || newValue === null || !useConnection.getState().lost) return;
    const key = item.slice(prefix.length);
    setTyped(key, parseJson(newValue) as Value);
    waiting.add(key);
  });
  // Only what may be lost is stored, since the text may hold a key that the host would refuse to keep.
  window.addEventListener('pagehide', () => {
    for (const key of sending) store(key);
  });

  return Object.assign(send, { typed });
}
