/**
 * When the calls of one run with a past may go on. Results that it had before come in their old order, one at a time,
 * so that overlapping calls lead to the same later arguments. New work starts once none of those can be handed over,
 * by when every earlier effect that the program still makes has been matched.
 */
export interface Pace {
  /** A matched call has its result. `order` is its place in the past. */
  whenInTurn(order: number, handOver: () => void): void;
  /** A matched child runs again, and what came after it waits. Call what this returns once it has ended. */
  holdBack(order: number): () => void;
  whenCaughtUp(start: () => void): void;
  /** Call whenever the driver has reacted to all that it was given. False when there was nothing to do. */
  advance(): boolean;
}

export function createPace(): Pace {
  const ready: { order: number; handOver(): void }[] = [];
  const running = new Set<number>();
  const starts: (() => void)[] = [];
  return {
    whenInTurn(order, handOver) {
      ready.splice(ready.findLastIndex((other) => other.order < order) + 1, 0, { order, handOver });
    },
    holdBack(order) {
      running.add(order);
      return () => void running.delete(order);
    },
    whenCaughtUp: (start) => void starts.push(start),
    advance() {
      const [next] = ready;
      if (next && next.order < Math.min(...running)) {
        ready.shift();
        next.handOver();
        return true;
      }
      const due = starts.splice(0);
      for (const start of due) start();
      return due.length > 0;
    },
  };
}
