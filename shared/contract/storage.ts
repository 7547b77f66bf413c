import { z } from 'zod';
import { returns } from './procedure';
import type { Check } from './system';

export const MOST_DAYS = 36_500;

// Written out, because every command loads this, and the first `toLocaleString` takes 15 ms.
const DAYS_RULE = 'The number of days must be a whole number from 1 to 36,500.';
export const days = z.number(DAYS_RULE).int(DAYS_RULE).min(1, DAYS_RULE).max(MOST_DAYS, DAYS_RULE);

/** How long a run is kept after it has ended. Null keeps it for good. */
export const retention = z.object({ keepRunsDays: days.nullable() });
export type Retention = z.infer<typeof retention>;

export type FolderPart = {
  id:
    | 'database'
    | 'files'
    | 'changes'
    | 'programs'
    | 'drafts'
    | 'sources'
    | 'packages'
    | 'python'
    | 'replaced'
    | 'other';
  label: string;
  detail: string;
  bytes: number;
};

export type FolderContents = {
  path: string;
  bytes: number;
  /** Those that hold anything. */
  parts: FolderPart[];
  runCount: number;
  /** False while traces of something that was deleted may be left in the database's files. */
  erased: boolean;
};

const age = z.object({ olderThanDays: days });

export const storage = {
  contents: returns<FolderContents>(),
  /** Reads the whole database, so it is apart from the quick checks of `system.doctor`. */
  check: returns<Check>(),
  retention: returns<Retention>(),
  /** Deletes nothing by itself. A resident host applies it when it starts, and every hour. */
  setRetention: returns<void>().input(retention),
  /** How many runs `prune` would delete now. */
  countExpired: returns<number>().input(age),
  /** Deletes the runs that ended that long ago, but for those with outcomes. Gives how many. */
  prune: returns<number>().input(age),
  /** Rebuilds the database, without a trace of what was deleted or replaced. */
  compact: returns<void>(),
};
