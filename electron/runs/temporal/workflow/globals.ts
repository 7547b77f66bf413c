// Standard globals that the drivers use and Temporal's sandbox lacks. The build puts these in their place.
import { parseJson, stringifyJson } from '#shared/json';

export const structuredClone = <Value>(value: Value): Value => parseJson<Value>(stringifyJson(value));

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
