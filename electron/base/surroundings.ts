import { randomBytes } from 'node:crypto';
import type { Surroundings } from '#shared/run-context';

/** This machine's, with a new seed. */
export function machineSurroundings(): Surroundings {
  // A machine whose time zone has no known name gives none.
  const { timeZone = 'UTC', locale } = Intl.DateTimeFormat().resolvedOptions();
  const seed = randomBytes(32).toString('hex');
  return { seed, timeZone: timeZone === 'Etc/Unknown' ? 'UTC' : timeZone, locale, seedsByName: true };
}
