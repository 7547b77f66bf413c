/** One run among those that are rehearsed together. */
export interface Part {
  /** An open call. It settles as `outcome` does, but only in its turn, in which `onTurn` is called first. */
  call<Result>(outcome: Promise<Result> | (() => Result), order: number, onTurn: () => void): Promise<Result>;
  /** As a run context's `work`. */
  work<Result>(action: () => Promise<Result>): Promise<Result>;
  /** Nothing is handed over until this has settled. */
  awaiting<Result>(pending: Promise<Result>): Promise<Result>;
  leave(): void;
}

/**
 * Hands results over one at a time, the lowest in order first, and only while every driver waits. So what a rehearsal
 * does never depends on how fast a process is.
 */
export interface Cues {
  enter(): Part;
  /** Resolves once every driver waits, and there is no result for any. */
  stuck: Promise<undefined>;
  /** Rejects `stuck`. */
  abort(reason: unknown): void;
  stop(): void;
}

/** `defer` runs an action once every promise callback that is due has run. */
export function createCues(defer: (action: () => void) => unknown): Cues {
  const parts = new Set<{ open: number }>();
  /** The next one last. */
  const ready: { order: number; handOver(): void }[] = [];
  let pending = 0;
  let scheduled = false;
  let stopped = false;
  let giveUp = (_nothing: undefined): void => {};
  let abort = (_reason: unknown): void => {};
  const stuck = new Promise<undefined>((resolve, reject) => {
    giveUp = resolve;
    abort = reject;
  });

  function pump(): void {
    scheduled = false;
    // A driver with no open call is at its own work.
    if (stopped || pending > 0 || [...parts].some(({ open }) => open === 0)) return;
    const next = ready.pop();
    next?.handOver();
    if (next) schedule();
    else giveUp(undefined);
  }

  function schedule(): void {
    if (!scheduled) defer(pump);
    scheduled = true;
  }

  function awaiting<Result>(promise: Promise<Result>): Promise<Result> {
    pending++;
    return promise.finally(() => {
      pending--;
      schedule();
    });
  }

  function enter(): Part {
    const part = { open: 0 };
    let chores: Promise<unknown> = Promise.resolve();
    parts.add(part);
    return {
      call(outcome, order, onTurn) {
        part.open++;
        schedule();
        const turn = new Promise<void>((resolve) => {
          function handOver(): void {
            part.open--;
            onTurn();
            resolve();
          }
          function queue(): void {
            ready.splice(ready.findLastIndex((other) => other.order > order) + 1, 0, { order, handOver });
            schedule();
          }
          if (typeof outcome === 'function') queue();
          else outcome.then(queue, queue);
        });
        return turn.then(() => (typeof outcome === 'function' ? outcome() : outcome));
      },
      work(action) {
        const result = awaiting(chores.then(() => new Promise<void>((resolve) => defer(resolve))).then(action));
        chores = result.catch(() => {});
        return result;
      },
      awaiting,
      leave() {
        parts.delete(part);
        schedule();
      },
    };
  }

  function stop(): void {
    stopped = true;
  }

  return { enter, stuck, abort, stop };
}
