import { Failure } from '#shared/failure';
import type { ProgramEvent, Prompt } from '#shared/formats/code/turns';
import type { Json, JsonObject } from '#shared/json';
import { addCaller, describeError } from './errors';
import { toJsonWithFiles } from './files';
import { takeUnhandled } from './promise';
import { branchFor } from './random';
import { currentScope, ENTRY_SCOPE, inScope, type Scope } from './scope';

/** As much of an `AbortSignal` as a call needs. */
export interface CallSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface CallOptions {
  /** The functions that the host may run while the call is open. Each runs in a scope of its own. */
  callbacks?: Record<string, (args: JsonObject) => unknown>;
  /** Aborting withdraws the call, which then rejects with the signal's reason. */
  signal?: CallSignal;
}

export type Answerer = (name: string, args: JsonObject, options: CallOptions) => Promise<Json>;

interface OpenCall extends Pick<CallOptions, 'callbacks'> {
  /** How many of its callbacks are running. */
  running: number;
  /** Stands for its key in the names of their random streams. */
  branch: string;
  resolve(value: Json): void;
  reject(reason: unknown): void;
}

const open = new Map<string, OpenCall>();
let events: ProgramEvent[] = [];
let hasEnded = false;
let answerer: Answerer = callHost;

/** A value as the host takes it. It is a promise only where new files have to be journaled first. */
export const handOver = (value: unknown, what: string): Json | Promise<Json> =>
  toJsonWithFiles(value, what, (file) => answerer('file', { file }, {}));

/** Asks the host for something. A failure rejects with a `Failure` whose stack is that of the caller. */
export function call(name: string, args: object, options: CallOptions = {}): Promise<Json> {
  try {
    const send = (json: Json): Promise<Json> => answerer(name, json as JsonObject, options);
    const json = handOver(args, 'What the call was given');
    return json instanceof Promise ? json.then(send) : send(json);
  } catch (error) {
    return Promise.reject(error);
  }
}

/** From now on `replacement` answers every call. It may pass one on with `callHost`. */
export function intercept(replacement: Answerer): void {
  answerer = replacement;
}

export function callHost(name: string, args: JsonObject, { callbacks, signal }: CallOptions = {}): Promise<Json> {
  if (signal?.aborted) return Promise.reject(signal.reason);
  const caller = new Error();
  const scope = currentScope();
  const key = `${scope.name}${++scope.calls}`;
  const branch = callbacks ? branchFor(key, name, args.name ?? args.prompt) : key;
  events.push({ type: 'call', key, name, args });
  return new Promise((resolve, reject) => {
    const closing =
      <Outcome>(settle: (outcome: Outcome) => void) =>
      (outcome: Outcome) => {
        open.delete(key);
        signal?.removeEventListener('abort', withdraw);
        settle(outcome);
      };
    const fail = closing((reason) => reject(addCaller(reason, caller)));
    function withdraw(): void {
      events.push({ type: 'withdraw', key });
      fail(signal?.reason);
    }
    signal?.addEventListener('abort', withdraw);
    open.set(key, { callbacks, branch, running: 0, resolve: closing(resolve), reject: fail });
  });
}

/** Runs `body` as the function of `scope`, and tells the host how it ends. */
export function runScope(scope: Scope, body: () => unknown): Promise<void> {
  const what = scope === ENTRY_SCOPE ? "The program's result" : "The function's result";
  return inScope(scope, () => new Promise((resolve) => resolve(body())), undefined)
    .then((result) => inScope(scope, (value) => handOver(value, what), result))
    .then(
      (value) => report({ type: 'return', scope: scope.name, value }),
      (error) => report({ type: 'raise', scope: scope.name, value: describeError(error) }),
    );
}

function report(ending: ProgramEvent & { scope: string }): void {
  if (hasEnded) return;
  hasEnded = ending.scope === ENTRY_SCOPE.name;
  events.push(ending);
}

/** Ends the program with an error that nothing can catch, such as one from a timer's callback. */
export const crash = (error: unknown): void => report({ type: 'raise', scope: '', value: describeError(error) });

/** Takes what the host says about a call. One that was withdrawn meanwhile is no longer open. */
export function hear(prompt: Exclude<Prompt, { type: 'begin' }>): void {
  const waiting = open.get(prompt.key);
  if (prompt.type === 'result') waiting?.resolve(prompt.value);
  else if (prompt.type === 'failure') waiting?.reject(Failure.from(prompt.value));
  else invoke(waiting, prompt);
}

function invoke(waiting: OpenCall | undefined, { key, scope, callback, args }: Prompt & { type: 'invoke' }): void {
  if (waiting) waiting.running++;
  const stream = `${waiting?.branch}${scope.slice(key.length)}`;
  void runScope({ name: scope, calls: 0, stream }, () => {
    const run = waiting?.callbacks?.[callback];
    if (!run) throw new Failure('cancelled', `The call that came with ${callback} is no longer open.`);
    return run(args);
  }).then(() => waiting && waiting.running--);
}

function unhandledRejection(reason: unknown): ProgramEvent {
  const { message, ...rest } = describeError(reason);
  const value = { ...rest, message: `A promise was rejected, and nothing awaited or caught it: ${message}` };
  return { type: 'raise', scope: '', value };
}

/** A call whose callback is running waits for the program, and so cannot wake it. */
function canBeWoken(): boolean {
  for (const { running } of open.values()) if (running === 0) return true;
  return false;
}

/**
 * What the program did in this turn, once all of it waits. A rejection counts as unhandled only when the program can
 * get no further, since it may start several calls and await them one by one.
 */
export function takeEvents(): ProgramEvent[] {
  const taken = events;
  events = [];
  if (!hasEnded && canBeWoken()) return taken;
  const ending = taken.find((event) => 'scope' in event && event.scope === '');
  if (ending?.type === 'raise') return taken;
  const rejections = takeUnhandled();
  if (rejections.length === 0) return taken;
  return [...taken.filter((event) => event !== ending), unhandledRejection(rejections[0])];
}
