// Which cells an eval takes up again when it is resumed.
import { valueAt } from '#shared/json';
import type { Database } from '../store/database';
import { addressOf, changeCell, readCells, type StoredCell } from './cell-store';

/** These failures say nothing about the program, and may have passed since. */
const PASSING = ['spending_limit', 'no_provider', 'model_auth', 'model_quota', 'model_rate_limit', 'model_unavailable'];

export function isRetryable({ result }: StoredCell): boolean {
  const { code, data = null } = result?.error ?? {};
  const ofChild = valueAt(data, '/code');
  const isAtCap = code === 'trial_stopped' && valueAt(data, '/cap') !== undefined;
  return isAtCap || PASSING.some((each) => each === code || each === ofChild);
}

/** Call within a transaction. */
export function reopenCells(db: Database, id: string): void {
  for (const cell of readCells(db, id)) {
    const at = addressOf(id, cell);
    if (cell.status === 'running') changeCell(db, at, { status: 'pending' });
    if (!isRetryable(cell)) continue;
    changeCell(db, at, {
      status: 'pending',
      result: undefined,
      takenUpAt: undefined,
      workedMs: cell.result?.durationMs ?? 0,
    });
  }
}
