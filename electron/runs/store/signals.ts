import type { ReceivedSignal, SignalFilter } from '#shared/run-context';
import type { Database } from '../../store/database';

export const addressOf = ({ type, correlationKey }: SignalFilter): string => JSON.stringify([type, correlationKey]);

/** Kept until a call asks for it, so a signal may come early. */
export function storeSignal(db: Database, runId: string, signal: ReceivedSignal): void {
  const sql = 'INSERT INTO run_signals (run_id, address, signal) VALUES (?, ?, ?)';
  db.run(sql, runId, addressOf(signal), JSON.stringify(signal));
}

/** The oldest match that was sent to any of these runs. One signal satisfies one call. */
export function findSignal(
  db: Database,
  runIds: string[],
  filter: SignalFilter,
): { signal: ReceivedSignal; consume(): void } | undefined {
  const row = db.get<{ position: number; signal: string }>(
    `SELECT position, signal FROM run_signals
     WHERE run_id IN (SELECT value FROM json_each(?)) AND address = ? ORDER BY position LIMIT 1`,
    JSON.stringify(runIds),
    addressOf(filter),
  );
  if (!row) return undefined;
  return {
    signal: JSON.parse(row.signal),
    consume: () => void db.run('DELETE FROM run_signals WHERE position = ?', row.position),
  };
}
