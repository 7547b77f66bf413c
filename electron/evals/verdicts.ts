// A person's verdict on a cell is an outcome of its trial, which has the revision and the models that really ran.
import { type CellAddress, cellEvidence, VERDICT_SOURCE } from '#shared/contract/evals';
import { outcomeRequest, type Verdict } from '#shared/contract/outcomes';
import { Failure } from '#shared/failure';
import { appendOutcome, deleteOutcome, verdictsUnder } from '../runs/store/outcomes';
import type { Database } from '../store/database';
import { readCell, type StoredCell } from './cell-store';

const keyOf = (runId: string): string => `${VERDICT_SOURCE}:${runId}`;

export function setVerdict(db: Database, at: CellAddress, verdict: Verdict | null): void {
  db.transaction(() => {
    const { runId, result } = readCell(db, at);
    if (!result) throw new Failure('not_finished', 'This cell has not ended. Give its verdict once it has.');
    if (!runId) throw new Failure('unknown_run', 'This cell has no trial to judge: it never began, or was deleted.');
    deleteOutcome(db, keyOf(runId));
    if (verdict === null) return;
    const outcome = { id: keyOf(runId), runId, verdict, source: VERDICT_SOURCE, evidence: [cellEvidence(at)] };
    appendOutcome(db, outcomeRequest.parse(outcome));
  });
}

/** By the id of each trial that has one. */
export const verdictsOn = (db: Database, cells: StoredCell[]): Map<string, Verdict> =>
  verdictsUnder(
    db,
    cells.flatMap(({ runId }) => (runId ? keyOf(runId) : [])),
  );
