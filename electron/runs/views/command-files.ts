// What a run's commands did to files, for its list of them. A tool that writes names its files itself.
import { join } from 'node:path';
import type { Run } from '#shared/contract/runs';
import { fold } from '../../changes/fold';
import { rowsOfCommandPaths } from '../../changes/records';
import { marksOf } from '../../changes/undo/marks';
import type { Database } from '../../store/database';
import { idsUnder, readRun } from '../store/runs';
import { folderWorkOf } from './folder-work';

/** A build may make thousands, which the run's Changes list. */
const MOST_PATHS = 50;

/** It leaves out what has been undone, and what may be the work of another run. */
export function withCommandFiles(db: Database, run: Run, redact = (text: string): string => text): Run {
  const stored = readRun(db, run.id);
  // A continued run does not repeat the commands that it reuses.
  const scope = stored.continues ? folderWorkOf(db, run.id) : { runIds: idsUnder(db, stored), folder: run.workdir };
  const rows = rowsOfCommandPaths(db, scope, MOST_PATHS + 1);
  if (rows.length === 0) return run;
  const undone = marksOf(db, scope);
  const own = fold(rows.filter(({ id }) => !undone.has(id))).filter(({ mayBeOf }) => mayBeOf.length === 0);
  const placeOf = ({ path }: { path: string }): string => redact(join(run.workdir, path));
  const made = own.filter(({ after }) => after?.kind === 'file').map(placeOf);
  const deleted = own.filter(({ before, after }) => !after && before?.kind !== 'folder').map(placeOf);
  const unlisted = made.filter((path) => !run.artifacts.some((artifact) => artifact.path === path));
  return {
    ...run,
    artifacts: [...run.artifacts, ...unlisted.map((path) => ({ path }))],
    ...(deleted.length > 0 && { deleted }),
    ...(new Set(rows.map(({ path }) => path)).size > MOST_PATHS && { changedMore: true }),
  };
}
