// Every function of the library reaches the host through `perform`, which is where a test takes the host's place.
import type { Json, JsonObject } from '#shared/json';
import { call } from '../core';

export interface WaitOptions {
  /** When this many milliseconds pass first, the call throws a `Failure` with the code `timeout`. */
  timeoutMs?: number;
  /** Aborting withdraws the call. A change that is already under way runs to its end. */
  signal?: AbortSignal;
}

export const WAIT_OPTIONS = { timeoutMs: 'duration', signal: 'object' } as const;

export type Callbacks = Record<string, (args: JsonObject) => unknown>;

export interface Use<Result = unknown> {
  /** The library's function, and then the names that say which thing it reaches, such as a server and its tool. */
  of: [name: string, ...targets: string[]];
  /** The rest of what the program passed. */
  given: unknown[];
  /** The host call. */
  name: string;
  args: Record<string, unknown>;
  signal?: AbortSignal;
  callbacks?: Callbacks;
  /** Turns the host's answer into the function's result. */
  read?(answer: never): Result;
}

async function askHost({ name, args, signal, callbacks, read }: Use): Promise<unknown> {
  const answer: Json = await call(name, args, { signal, callbacks });
  return read ? read(answer as never) : answer;
}

let performer = askHost;

export const perform = <Result>(use: Use<Result>): Promise<Result> => performer(use) as Promise<Result>;

export function performWith(replacement: typeof askHost): void {
  performer = replacement;
}
