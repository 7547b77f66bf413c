import { deleteTrees } from '../runs/store/deleting';
import type { Database } from '../store/database';
import { readCells } from './cell-store';
import { readEval, requireAtRest, selectEvals } from './store';

/** With its trials, none of which may be driven. */
export function deleteEval(db: Database, id: string): void {
  db.transaction(() => {
    requireAtRest(readEval(db, id));
    const trials = readCells(db, id).flatMap(({ runId }) => runId ?? []);
    db.run('DELETE FROM evals WHERE id = ?', id);
    deleteTrees(db, trials);
  });
}

/** An eval holds copies of its trials' inputs and outputs, so it goes once they all have. Returns how many went. */
export function deleteExpiredEvals(db: Database, startedBefore: number): number {
  const clauses = 'created_at < ? AND id NOT IN (SELECT eval_id FROM eval_cells WHERE run_id IS NOT NULL)';
  const expired = selectEvals(db, clauses, startedBefore).filter(({ isDriven }) => !isDriven);
  for (const { id } of expired) deleteEval(db, id);
  return expired.length;
}
