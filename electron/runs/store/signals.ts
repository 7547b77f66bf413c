// The signals that no call has taken, on either engine.
import type { SignalAddress } from '#shared/contract/runs';
import { parseJson, stringifyJson } from '#shared/json';
import type { ReceivedSignal, SignalFilter } from '#shared/run-context';
import type { Database } from '../../store/database';
import { signalAddress } from '../core/calls/waits';
import type { FoundSignal } from '../core/ports';
import { lineageOf, type RunRecord, rootIdOf } from '../core/records';

type Row = { position: number; run_id: string; signal: string };

/** By its text too, since SQLite may give the position to a later signal. */
const THIS_ONE = 'position = ? AND signal = ?';
const SENT_TO_ANY = 'run_id IN (SELECT value FROM json_each(?))';
const IN_TREE = 'run_id IN (SELECT id FROM runs WHERE root_id = ?)';

/** Kept until a call asks for it, so a signal may come early. */
export function storeSignal(db: Database, runId: string, signal: ReceivedSignal): void {
  const sql = 'INSERT INTO run_signals (run_id, address, signal) VALUES (?, ?, ?)';
  db.run(sql, runId, signalAddress(signal), stringifyJson(signal));
}

/** The oldest match that was sent to any of these runs. */
export function findSignal(db: Database, runIds: string[], filter: SignalFilter): FoundSignal | undefined {
  const sql = `SELECT * FROM run_signals WHERE ${SENT_TO_ANY} AND address = ? ORDER BY position LIMIT 1`;
  const row = db.get<Row>(sql, JSON.stringify(runIds), signalAddress(filter));
  if (!row) return undefined;
  return {
    signal: parseJson<ReceivedSignal>(row.signal),
    consume: () => void db.run(`DELETE FROM run_signals WHERE ${THIS_ONE}`, row.position, row.signal),
  };
}

/** Those that were sent to the run or its descendants, oldest first. */
export function untakenSignals(db: Database, run: RunRecord): SignalAddress[] {
  const sql = `SELECT id, ancestors, address FROM runs CROSS JOIN run_signals ON run_id = id
    WHERE root_id = ? ORDER BY run_signals.position`;
  return db
    .all<Record<'id' | 'ancestors' | 'address', string>>(sql, rootIdOf(run))
    .filter(({ id, ancestors }) => lineageOf({ id, ancestors: JSON.parse(ancestors) }).includes(run.id))
    .map(({ address }) => {
      const [type, correlationKey] = JSON.parse(address);
      return { type, correlationKey: correlationKey ?? undefined };
    });
}

export type UndeliveredSignal = { runId: string; signal: ReceivedSignal; markDelivered(): void };

/** Those that the root run's workflow does not have yet, oldest first. */
export function undeliveredSignals(db: Database, rootId: string): UndeliveredSignal[] {
  return db
    .all<Row>(`SELECT * FROM run_signals WHERE ${IN_TREE} AND NOT delivered ORDER BY position`, rootId)
    .map(({ position, run_id: runId, signal }) => ({
      runId,
      signal: parseJson<ReceivedSignal>(signal),
      markDelivered: () => void db.run(`UPDATE run_signals SET delivered = 1 WHERE ${THIS_ONE}`, position, signal),
    }));
}

/** For a run that moves to a new workflow. */
export function deliverSignalsAgain(db: Database, rootId: string): void {
  db.run(`UPDATE run_signals SET delivered = 0 WHERE ${IN_TREE}`, rootId);
}

/** For a run whose workflow's history is about to say which of them are left. */
export function forgetDeliveredSignals(db: Database, rootId: string): void {
  db.run(`DELETE FROM run_signals WHERE ${IN_TREE} AND delivered`, rootId);
}

/** For a signal that a call of this run has taken in its workflow. */
export function forgetSignal(db: Database, run: RunRecord, { id }: ReceivedSignal): void {
  const oldest = `SELECT min(position) FROM run_signals WHERE ${SENT_TO_ANY} AND signal -> 'id' = ?`;
  db.run(`DELETE FROM run_signals WHERE position = (${oldest})`, JSON.stringify(lineageOf(run)), stringifyJson(id));
}
