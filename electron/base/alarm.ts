/** Timers stand still while a computer sleeps and overflow after 24 days, so the clock is read at least this often. */
const LONGEST_NAP_MS = 30_000;

/** Rings at `time` or earlier; whoever is woken looks at the clock. */
export function alarm(time: number, ring: () => void): NodeJS.Timeout {
  return setTimeout(ring, Math.max(0, Math.min(time - Date.now(), LONGEST_NAP_MS)));
}
