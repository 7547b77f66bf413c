/**
 * Hands results to a driver one at a time, each in its own turn of the event loop, so that the driver has reacted to
 * one before it gets the next. Recorded turns come first and in their order, which makes racing branches replay alike.
 */
export interface Turns {
  /** Whether recorded turns are left. */
  readonly replaying: boolean;
  /** Whether nothing can be handed over until the driver or the world does something. */
  readonly idle: boolean;
  /** Hands over a recorded result once all before it have been. */
  replay(turn: number, deliver: () => void): void;
  /** Starts new work once the replay is over. */
  afterReplay(work: () => void): void;
  /** Hands over a new result, and returns its turn. */
  next(deliver: () => void): number;
  /** Hands over nothing more. Work that waited for the replay starts only if the replay is over. */
  stop(): void;
}

export function createTurns(recorded: number[], onIdle: () => void): Turns {
  const upcoming = recorded.toSorted((a, b) => b - a);
  const ready = new Map<number, () => void>();
  const held: (() => void)[] = [];
  const fresh: (() => void)[] = [];
  let last = upcoming[0] ?? 0;
  let live = upcoming.length === 0;
  let scheduled = false;
  let stopped = false;

  function goLive(): void {
    live = true;
    for (const work of held.splice(0)) work();
  }

  function take(): (() => void) | undefined {
    const turn = upcoming.at(-1);
    if (turn === undefined) return live ? fresh.shift() : goLive;
    const deliver = ready.get(turn);
    if (ready.delete(turn)) upcoming.pop();
    return deliver;
  }

  function pump(): void {
    scheduled = false;
    const deliver = stopped ? undefined : take();
    if (deliver) schedule();
    (deliver ?? onIdle)();
  }

  function schedule(): void {
    if (!scheduled) setImmediate(pump);
    scheduled = true;
  }

  return {
    get replaying() {
      return upcoming.length > 0;
    },
    get idle() {
      return !scheduled;
    },
    replay(turn, deliver) {
      ready.set(turn, deliver);
      schedule();
    },
    afterReplay(work) {
      if (live) work();
      else held.push(work);
      schedule();
    },
    next(deliver) {
      fresh.push(deliver);
      schedule();
      return ++last;
    },
    stop() {
      stopped = true;
      if (upcoming.length === 0) goLive();
    },
  };
}
