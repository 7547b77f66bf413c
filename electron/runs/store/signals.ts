import { parseJson, stringifyJson } from '#shared/json';
import type { ReceivedSignal, SignalFilter } from '#shared/run-context';
import type { Database } from '../../store/database';
import { signalAddress } from '../core/calls/waits';
import type { FoundSignal } from '../core/ports';

type Row = { position: number; run_id: string; signal: string };

/** Kept until a call asks for it, so a signal may come early. */
export function storeSignal(db: Database, runId: string, signal: ReceivedSignal): void {
  const sql = 'INSERT INTO run_signals (run_id, address, signal) VALUES (?, ?, ?)';
  db.run(sql, runId, signalAddress(signal), stringifyJson(signal));
}

function found(db: Database, { position, run_id: runId, signal }: Row): FoundSignal & { runId: string } {
  // By its text too, since SQLite may give the position to a later signal.
  const consume = (): void =>
    void db.run('DELETE FROM run_signals WHERE position = ? AND signal = ?', position, signal);
  return { runId, signal: parseJson<ReceivedSignal>(signal), consume };
}

/** The oldest match that was sent to any of these runs. */
export function findSignal(db: Database, runIds: string[], filter: SignalFilter): FoundSignal | undefined {
  const row = db.get<Row>(
    `SELECT * FROM run_signals
     WHERE run_id IN (SELECT value FROM json_each(?)) AND address = ? ORDER BY position LIMIT 1`,
    ...[JSON.stringify(runIds), signalAddress(filter)],
  );
  return row && found(db, row);
}

/** All that wait for a root run or its descendants, oldest first. */
export function signalsUnder(db: Database, rootId: string): (FoundSignal & { runId: string })[] {
  const sql =
    'SELECT run_signals.* FROM run_signals JOIN runs ON id = run_id WHERE root_id = ? ORDER BY run_signals.position';
  return db.all<Row>(sql, rootId).map((row) => found(db, row));
}
