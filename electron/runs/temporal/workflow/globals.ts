// What the engine and the drivers use of Node, and Temporal's sandbox lacks. The build puts these in place of the
// globals, and of `node:crypto`. All are deterministic.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { condition, sleep, workflowInfo } from '@temporalio/workflow';
import { encodeText } from '#shared/text';

/** A workflow task must end within seconds, so a long replay takes a real break this often. */
const TURNS_PER_TASK = 500;

let task = 0;
let turns = 0;

/** Resolves when all promise callbacks have run, and leaves nothing in the history. */
export function nextTurn(): Promise<void> {
  const { historyLength } = workflowInfo();
  turns = historyLength === task ? turns + 1 : 0;
  task = historyLength;
  if (turns >= TURNS_PER_TASK) return sleep(1);
  // A condition is tried at once, and then again whenever the workflow has come to rest.
  let tries = 0;
  return condition(() => tries++ > 0);
}

export const setImmediate = (action: () => void): void => void nextTurn().then(action);

export const structuredClone = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export const Buffer = { byteLength: (text: string): number => encodeText(text).length };

const followers = new WeakMap<globalThis.AbortSignal, AbortController[]>();

export const AbortSignal = {
  any(signals: globalThis.AbortSignal[]): globalThis.AbortSignal {
    const controller = new AbortController();
    for (const signal of signals) {
      if (signal.aborted) controller.abort(signal.reason);
      if (followers.get(signal)?.push(controller)) continue;
      // One listener for all of them, since Node warns of many.
      followers.set(signal, [controller]);
      signal.addEventListener('abort', () => {
        for (const follower of followers.get(signal) ?? []) follower.abort(signal.reason);
      });
    }
    return controller.signal;
  },
};

export const createHash = () => ({
  update: (text: string) => ({ digest: (): string => bytesToHex(sha256(encodeText(text))) }),
});

/** The sandbox seeds `Math.random` for each workflow. */
export const randomBytes = (length: number) => ({
  toString: (): string => bytesToHex(Uint8Array.from({ length }, () => Math.random() * 256)),
});
