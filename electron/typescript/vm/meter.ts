const TICK_MS = 50;
/** A reading is late when the host itself was busy, and the thread may have finished long before. */
const MOST_PER_READING_MS = 2 * TICK_MS;

const listeners = new Set<(spentMs: number) => void>();
let timer: NodeJS.Timeout | undefined;

function read(): { wall: number; processor: number } {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now(), processor: (user + system) / 1000 };
}

/** A busy thread's part of what the process spent. Node 20 cannot measure one thread. */
export const shareOf = (wallMs: number, processorMs: number, busyThreads: number): number =>
  Math.min(wallMs, processorMs / busyThreads, MOST_PER_READING_MS);

/**
 * Reports the processor time that one busy thread has had since the last report, until the returned function is called.
 * Time in which the machine sleeps, or runs other processes, does not count.
 */
export function meter(listener: (spentMs: number) => void): () => void {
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
