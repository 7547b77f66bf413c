import { CancellationScope, sleep } from '@temporalio/workflow';

const LONGEST_MS = 10 * 365 * 24 * 3_600_000;

/**
 * Rings after `ms` or earlier. Returns the function that calls it off. Not the sandbox's `setTimeout`: the workflows of
 * a worker share its handles, so that `clearTimeout` in one can silence the timer of another.
 */
export function timer(ms: number, ring: () => void): () => void {
  const scope = new CancellationScope();
  scope.run(() => sleep(Math.max(1, Math.min(ms, LONGEST_MS)))).then(ring, () => {});
  return () => scope.cancel();
}
