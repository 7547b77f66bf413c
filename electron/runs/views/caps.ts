import type { Database } from '../../store/database';
import type { Terms } from '../core/records';
import { idsUnder, readRun, type StoredRun } from '../store/runs';

/** One for each program in the run whose spending cap could be passed unseen. */
export function capWarnings(db: Database, run: StoredRun, { caps }: Terms): string[] {
  if (!caps || run.usage?.costUsd !== null) return [];
  const unpriced = idsUnder(db, run)
    .map((id) => readRun(db, id))
    .filter(({ usage }) => usage?.costUsd === null);
  return caps
    .filter(({ program }) => unpriced.some((each) => each.program === program))
    .map(
      ({ program }) =>
        `The spending cap of ${program} cannot count requests whose cost is unknown: those to a model with no price, or that were cut off.`,
    );
}
