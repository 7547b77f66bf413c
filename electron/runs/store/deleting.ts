import { Failure } from '#shared/failure';
import type { Database } from '../../store/database';
import { type RunRow, readRun } from './runs';
import { deleteUnusedSnapshots } from './snapshots';

/** All or none. A run's journal refers to its children, so a tree goes only as a whole, once all of it has ended. */
export function removeRuns(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const run of ids.map((id) => readRun(db, id))) {
      if (!ids.includes(run.root_id)) {
        throw new Failure('child_run', `Run ${run.id} is a step of run ${run.root_id}, and is deleted with that.`);
      }
      const tree = db.all<RunRow>('SELECT * FROM runs WHERE root_id = ?', run.root_id);
      const going = tree.find(({ finished_at }) => finished_at === null);
      if (going)
        throw new Failure('unfinished_run', `Run ${going.id} is ${going.status}. Cancel it, or let it end, first.`);
      db.run('DELETE FROM runs WHERE root_id = ?', run.root_id);
    }
    deleteUnusedSnapshots(db);
  });
}
