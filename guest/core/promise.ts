import { currentScope, inScope } from './scope';

// QuickJS has no hooks for promises. So every async function is compiled to calls of `then`, and this class takes the
// place of `Promise`. It carries the scope across each `await`, and notices the rejections that nobody handles.

const BuiltIn = Promise;
const unhandled = new Map<object, unknown>();
let isWatching = false;

type Executor<Value> = ConstructorParameters<typeof BuiltIn<Value>>[0];
type Handler<Value, Result> = ((value: Value) => Result | PromiseLike<Result>) | null | undefined;

class ScopedPromise<Value> extends BuiltIn<Value> {
  #isHandled = false;

  /** What `then` makes. The promise that comes of watching one must not be watched in turn. */
  static override get [Symbol.species](): PromiseConstructor {
    // biome-ignore lint/complexity/noThisInStatic: a subclass is its own species.
    return isWatching ? BuiltIn : (this as PromiseConstructor);
  }

  constructor(executor: Executor<Value>) {
    // Let go of once used. An async function leaves a cycle that holds these, and would keep its result in memory.
    let settlers: Parameters<Executor<Value>> | undefined;
    super((...given) => {
      settlers = given;
    });
    let promise: ScopedPromise<Value> | undefined = this;
    const settle = (isRejection: boolean, outcome: unknown): void => {
      if (!promise || !settlers) return;
      const settling = promise;
      const [resolve, reject] = settlers;
      promise = settlers = undefined;
      if (isRejection) reject(outcome);
      else resolve(withScopedThen(outcome) as Value);
      // An object may be a promise in turn.
      if (!settling.#isHandled && (isRejection || Object(outcome) === outcome)) settling.#watch();
    };
    try {
      executor(
        (value) => settle(false, value),
        (reason) => settle(true, reason),
      );
    } catch (error) {
      settle(true, error);
    }
  }

  #watch(): void {
    isWatching = true;
    try {
      super.then(undefined, (reason) => this.#isHandled || unhandled.set(this, reason));
    } finally {
      isWatching = false;
    }
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise.
  override then<Kept = Value, Caught = never>(
    onValue?: Handler<Value, Kept>,
    onError?: Handler<unknown, Caught>,
  ): Promise<Kept | Caught> {
    this.#isHandled = true;
    unhandled.delete(this);
    return super.then(keepingScope(onValue), keepingScope(onError));
  }
}

function keepingScope<Value, Result>(handler: Handler<Value, Result>): Handler<Value, Result> {
  const scope = currentScope();
  return typeof handler === 'function' ? (value) => inScope(scope, handler, value) : undefined;
}

/** QuickJS calls the `then` of a foreign promise in a later job, and a lazy one starts its work only there. */
function withScopedThen(value: unknown): unknown {
  if (Object(value) !== value || value instanceof BuiltIn || !('then' in (value as object))) return value;
  const { then } = value as PromiseLike<unknown>;
  if (typeof then !== 'function') return value;
  const scope = currentScope();
  // biome-ignore lint/suspicious/noThenProperty: it stands for a promise.
  return { then: (...handlers: []) => inScope(scope, () => then.apply(value, handlers), undefined) };
}

export function installPromise(): void {
  Object.defineProperty(ScopedPromise, 'name', { value: 'Promise' });
  globalThis.Promise = ScopedPromise as PromiseConstructor;
}

/** The reasons of the rejected promises that have no handler yet, oldest first. Asking forgets them. */
export function takeUnhandled(): unknown[] {
  const reasons = [...unhandled.values()];
  unhandled.clear();
  return reasons;
}
