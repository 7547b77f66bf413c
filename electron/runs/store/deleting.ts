import { Failure } from '#shared/failure';
import type { Database } from '../../store/database';
import { rootIdOf } from '../core/records';
import { readRun, unfinishedUnder } from './runs';
import { deleteUnusedSnapshots } from './snapshots';

/** All or none. A run's journal refers to its children, so a tree goes only as a whole, once all of it has ended. */
export function removeRuns(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const run of ids.map((id) => readRun(db, id))) {
      if (!ids.includes(rootIdOf(run))) {
        throw new Failure('child_run', `Run ${run.id} is a step of run ${rootIdOf(run)}, and is deleted with that.`);
      }
      const [going] = unfinishedUnder(db, readRun(db, rootIdOf(run)));
      if (going)
        throw new Failure('unfinished_run', `Run ${going.id} is ${going.status}. Cancel it, or let it end, first.`);
      db.run('DELETE FROM runs WHERE root_id = ?', rootIdOf(run));
    }
    deleteUnusedSnapshots(db);
  });
}
