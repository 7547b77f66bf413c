import type { SpendingCap } from '#shared/contract/models';
import type { Database } from '../../store/database';

export const spendingCaps = (db: Database): SpendingCap[] =>
  db
    .all<SpendingCap>('SELECT program, cap_usd AS capUsd FROM spending_caps ORDER BY program')
    .map((cap) => ({ ...cap }));

export function setSpendingCap(db: Database, program: string, capUsd: number | null): void {
  if (capUsd === null) db.run('DELETE FROM spending_caps WHERE program = ?', program);
  else db.run('INSERT OR REPLACE INTO spending_caps VALUES (?, ?)', program, capUsd);
}
