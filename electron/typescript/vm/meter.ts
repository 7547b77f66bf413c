const TICK_MS = 50;

const listeners = new Set<(spentMs: number) => void>();
let timer: NodeJS.Timeout | undefined;

function read(): { wall: number; processor: number } {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now(), processor: (user + system) / 1000 };
}

/** A busy thread's part of what the process spent. Node 20 cannot measure one thread. */
export const shareOf = (wallMs: number, processorMs: number, busyThreads: number): number =>
  Math.min(wallMs, processorMs / busyThreads);

/**
 * Reports the processor time that one busy thread has had so far, until the returned function is called. Time in which
 * the machine sleeps, or runs other processes, does not count.
 */
export function meter(report: (totalMs: number) => void): () => void {
  let total = 0;
  const listener = (spentMs: number): void => {
    total += spentMs;
    report(total);
  };
  listeners.add(listener);
  timer ??= start();
  return () => listeners.delete(listener);
}

function start(): NodeJS.Timeout {
  let last = read();
  return setInterval(() => {
    const now = read();
    const share = shareOf(now.wall - last.wall, now.processor - last.processor, listeners.size);
    last = now;
    for (const listener of [...listeners]) listener(share);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  }, TICK_MS).unref();
}
