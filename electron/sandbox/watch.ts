import { setTimeout as sleep } from 'node:timers/promises';
import type { Caps, Meter, Overrun, Usage } from './sandbox';

/** Most commands have ended by then, and cost nothing to watch. */
const FIRST_PAUSE_MS = 25;
const PAUSE_MS = 100;
/** With many trees to watch, each is looked at less often, so that watching takes a few percent of one processor. */
const PAUSE_PER_TREE_MS = 5;

let trees = 0;

/**
 * Measures a process tree until it exceeds a cap, or gives undefined once `hasEnded`.
 *
 * The kernel's own limits do not fit. Control groups need a delegation that many users lack. Resource limits are for
 * each process, count memory that is only reserved, and let root start any number of processes.
 */
export async function watch(
  meter: Meter,
  caps: Caps,
  { hasEnded, onLook }: { hasEnded(): boolean; onLook?(busy: boolean): void },
): Promise<Overrun | undefined> {
  trees++;
  try {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, Math.max(PAUSE_MS, trees * PAUSE_PER_TREE_MS))) {
      await sleep(pause, undefined, { ref: false });
      if (hasEnded()) return undefined;
      const usage = await meter();
      onLook?.(usage?.busy ?? false);
      const cap = usage && (await exceeded(usage, caps));
      if (cap) return { cap, limit: caps[cap] };
    }
  } finally {
    trees--;
  }
}

async function exceeded(usage: Usage, caps: Caps): Promise<keyof Caps | undefined> {
  if (usage.processes > caps.processes) return 'processes';
  if (usage.threads > caps.threads) return 'threads';
  if (usage.memoryBytes <= caps.memoryBytes) return undefined;
  return ((await usage.exactMemory?.()) ?? usage.memoryBytes) > caps.memoryBytes ? 'memoryBytes' : undefined;
}
