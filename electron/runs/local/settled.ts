import type { Run } from '#shared/contract/runs';
import type { Database } from '../../store/database';
import { readRun, type StoredRun, unfinishedUnder } from '../store/runs';
import { showRun } from '../views/reading';
import type { Scheduler } from './scheduler';

/** How often to look at a run that another process may be moving. */
const POLL_MS = 250;

/** Drives the run whenever it is queued or due, and resolves once it has ended or needs someone. */
export function settled(db: Database, scheduler: Scheduler, id: string): Promise<Run> {
  function isAtRest(): boolean {
    const fault = scheduler.fault(id);
    if (fault) throw fault;
    if (scheduler.closed) return true;
    scheduler.recover();
    const run = readRun(db, id);
    if (run.status === 'running') return false;
    if (run.finishedAt !== undefined || run.status === 'interrupted') return true;
    const due = unfinishedUnder(db, run).filter(isDue);
    if (due.length === 0) return !goesOnByItself(showRun(db, id));
    for (const each of due) scheduler.takeUp(each.id);
    return false;
  }

  return new Promise((resolve, reject) => {
    const poll = setInterval(look, POLL_MS);
    const unsubscribe = scheduler.onRelease(look);
    function look(): void {
      try {
        if (!isAtRest()) return;
        resolve(showRun(db, id));
      } catch (error) {
        reject(error);
      }
      clearInterval(poll);
      unsubscribe();
    }
    look();
  });
}

const isDue = ({ status, wakeAt = Infinity }: StoredRun): boolean => status === 'queued' || wakeAt <= Date.now();

/** A timer beside a question does not count: the question should be put to someone now. */
const goesOnByItself = ({ waits }: Run): boolean => waits.length > 0 && waits.every(({ kind }) => kind === 'timer');
