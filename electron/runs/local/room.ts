import { numberSetting } from '../../base/settings';
import type { Database } from '../../store/database';
import { parentIdOf } from '../core/records';
import { hasRunningChild, runningCount } from '../store/queue';
import { readRun, type StoredRun } from '../store/runs';

const WIDTH = 64;

/** How many runs may be under way at once, in all the processes of a data folder together. */
export const queueWidth = (env: NodeJS.ProcessEnv): number => numberSetting(env, 'REPERTOIRE_MAX_RUNS') ?? WIDTH;

/** A cancel never waits. Nor does a running parent's only child, or parents could fill the room and wait for ever. */
export function hasRoom(db: Database, run: StoredRun, width: number): boolean {
  if (run.cancelling || runningCount(db) < width) return true;
  const parentId = parentIdOf(run);
  return parentId !== undefined && readRun(db, parentId).status === 'running' && !hasRunningChild(db, parentId);
}
