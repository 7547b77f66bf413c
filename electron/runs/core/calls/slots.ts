/** Bounds how many of a run's effects are at work. One that waits for a person or a timer holds no slot meanwhile. */
export interface Slots {
  /** Resolves once the call has a slot, in the order of asking, or has stopped waiting for one. */
  take(call: object): Promise<void>;
  stopWaiting(call: object): void;
  leave(call: object): void;
}

export function createSlots(count: number): Slots {
  const holders = new Set<object>();
  const queue = new Map<object, () => void>();

  function stopWaiting(call: object): void {
    queue.get(call)?.();
    queue.delete(call);
  }

  function fill(): void {
    for (const call of queue.keys()) {
      if (holders.size >= count) return;
      holders.add(call);
      stopWaiting(call);
    }
  }

  return {
    async take(call) {
      if (holders.has(call)) return;
      await new Promise<void>((resolve) => {
        queue.set(call, resolve);
        fill();
      });
    },
    stopWaiting,
    leave(call) {
      if (holders.delete(call)) fill();
    },
  };
}
