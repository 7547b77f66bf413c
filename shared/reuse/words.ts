import type { Refusal } from './past';

const REFUSALS: Record<Refusal, string> = {
  failed: 'it failed, or was cut short',
  error_status: 'it got an error status',
  changed: 'what it read has changed since',
  elsewhere: "it read a worker's folder, which may have changed since",
  undone: 'it was undone',
  chosen: 'you chose to run it again',
  deleted: 'the run that had its result was deleted',
};

/** Follows "not reused, since". */
export const refusalWords = (refusal: Refusal): string => REFUSALS[refusal];
