/**
 * Hands results to a driver one at a time, each in its own turn of the event loop, so that the driver has reacted to
 * one before it gets the next. Recorded turns come first and in their order, which makes racing branches replay alike.
 */
export interface Turns {
  /** Whether recorded turns are left. */
  readonly replaying: boolean;
  /** Whether nothing can be handed over until the driver or the world does something. */
  readonly idle: boolean;
  /** Whether the work that waited for the replay has been started. */
  readonly live: boolean;
  /** Whether the driver is at its own work. */
  readonly working: boolean;
  /** Gives the driver's own work a turn before any result. The turn lasts until `action` has ended. */
  work(action: () => Promise<void>): void;
  /** Hands over a recorded result once all before it have been. */
  replay(turn: number, deliver: () => void): void;
  /** Starts new work once the replay is over. */
  afterReplay(work: () => void): void;
  /** Hands over a new result once the replay is over, and returns its turn. */
  next(deliver: () => void): number;
  /** Hands over a result at once, even during the replay. */
  outOfTurn(deliver: () => void): void;
  /**
   * For a driver that does not ask for the next recorded turn: skips all before the first that it has asked for.
   * Those that are not optional must still be asked for before the replay can end. False when that leaves nothing to hand over.
   */
  skipAhead(): boolean;
  /** The first recorded turn that the driver has yet to ask for, and that is not optional. */
  firstMissing(): number | undefined;
  /** Has `onIdle` called once more, when the driver is next idle. */
  lookAgain(): void;
  /** Hands over nothing more. Work that waited for the replay starts only if the replay is over. */
  stop(): void;
}

export interface TurnsSetup {
  recorded: number[];
  /** Whether the driver may leave this recorded turn out. */
  isOptional(turn: number): boolean;
  defer(action: () => void): void;
  onIdle(): void;
}

export function createTurns({ recorded, isOptional, defer, onIdle }: TurnsSetup): Turns {
  /** The next one last. */
  const upcoming = recorded.toSorted((a, b) => b - a);
  const missing = new Set<number>();
  const askedFor = new Map<number, () => void>();
  const held: (() => void)[] = [];
  const urgent: (() => void)[] = [];
  const fresh: (() => void)[] = [];
  const chores: (() => Promise<void>)[] = [];
  let working = false;
  let last = upcoming[0] ?? 0;
  let live = upcoming.length === 0;
  let scheduled = false;
  let stopped = false;

  const isReplaying = (): boolean => upcoming.length > 0 || missing.size > 0;

  function goLive(): void {
    live = true;
    for (const work of held.splice(0)) work();
  }

  async function doChore(): Promise<void> {
    working = true;
    await chores.shift()?.();
    working = false;
    schedule();
  }

  function take(): (() => void) | undefined {
    if (chores.length > 0) return doChore;
    if (urgent.length > 0) return urgent.shift();
    if (!isReplaying()) return live ? fresh.shift() : goLive;
    const turn = upcoming.at(-1) ?? Number.NaN;
    const deliver = askedFor.get(turn);
    if (askedFor.delete(turn)) upcoming.pop();
    return deliver;
  }

  function pump(): void {
    scheduled = false;
    if (working) return;
    const deliver = stopped ? undefined : take();
    if (deliver && deliver !== doChore) schedule();
    (deliver ?? onIdle)();
  }

  function schedule(): void {
    if (!scheduled) defer(pump);
    scheduled = true;
  }

  function outOfTurn(deliver: () => void): void {
    urgent.push(deliver);
    schedule();
  }

  return {
    get replaying() {
      return isReplaying();
    },
    get idle() {
      return !scheduled && !working;
    },
    get live() {
      return live;
    },
    get working() {
      return working;
    },
    work(action) {
      chores.push(action);
      schedule();
    },
    replay(turn, deliver) {
      const wasSkipped = turn < (upcoming.at(-1) ?? Infinity);
      missing.delete(turn);
      if (wasSkipped) return outOfTurn(deliver);
      askedFor.set(turn, deliver);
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
    outOfTurn,
    lookAgain: schedule,
    skipAhead() {
      const skipped = upcoming.splice(upcoming.findLastIndex((turn) => askedFor.has(turn)) + 1);
      for (const turn of skipped.reverse()) if (!isOptional(turn)) missing.add(turn);
      if (upcoming.length === 0 && missing.size > 0) return false;
      schedule();
      return true;
    },
    firstMissing: () => [...missing, ...upcoming.toReversed()].find((turn) => !isOptional(turn)),
    stop() {
      stopped = true;
      if (!isReplaying()) goLive();
    },
  };
}
