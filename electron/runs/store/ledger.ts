import type { ReceivedSignal, SignalFilter } from '#shared/run-context';
import type { Database } from '../../store/database';
import type { Grant } from '../core/consent';
import { fromColumn } from '../values';
import { grantsOf } from './grants';
import { insertRun, type NewRun, type RunRow, type RunValues, readRun, readValues, requestCancel } from './runs';
import { findSignal } from './signals';
import { type Reply, readStep, type StepRow, storeReply } from './steps';

/** What calls read and write beside their own journal. They know no database, so a Temporal workflow runs them too. */
export interface Ledger {
  run(id: string): RunRow;
  values(id: string): RunValues;
  insertRun(run: NewRun): string;
  requestCancel(id: string): string[];
  step(runId: string, number: number): StepRow | undefined;
  reply(runId: string, number: number): Reply | undefined;
  storeReply(runId: string, number: number, reply: Reply): void;
  findSignal(runIds: string[], filter: SignalFilter): { signal: ReceivedSignal; consume(): void } | undefined;
  grants(rootId: string, digest: string | undefined): Grant[];
}

export function openLedger(db: Database): Ledger {
  return {
    run: (id) => readRun(db, id),
    values: (id) => readValues(db, id),
    insertRun: (run) => insertRun(db, run),
    requestCancel: (id) => requestCancel(db, id),
    step: (runId, number) => readStep(db, runId, number),
    reply(runId, number) {
      const step = db.get<StepRow>('SELECT reply FROM steps WHERE run_id = ? AND number = ?', runId, number);
      return fromColumn(step?.reply ?? null);
    },
    storeReply: (runId, number, reply) => storeReply(db, runId, number, reply),
    findSignal: (runIds, filter) => findSignal(db, runIds, filter),
    grants: (rootId, digest) => grantsOf(db, rootId, digest),
  };
}
