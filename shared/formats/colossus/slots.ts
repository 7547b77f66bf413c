/** A limit on work in progress. Waiters are served in order, so a replay makes the same choices. */
export interface Slots {
  /** Does the work once a slot is free. */
  hold<Value>(work: () => Promise<Value>): Promise<Value>;
  /** For a holder: lets another use the slot meanwhile. */
  lend<Value>(wait: () => Promise<Value>): Promise<Value>;
}

export function createSlots(count: number): Slots {
  const waiting: (() => void)[] = [];
  let free = count;

  async function take(): Promise<void> {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
  }

  function give(): void {
    const next = waiting.shift();
    if (next) next();
    else free++;
  }

  return {
    async hold(work) {
      await take();
      return work().finally(give);
    },
    lend(wait) {
      give();
      return wait().finally(take);
    },
  };
}
