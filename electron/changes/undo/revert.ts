// An undo or a redo from start to end: choose, check, mark, restore, and mark again.
import type { Conflict, UndoRequest } from '#shared/contract/changes';
import { createPace } from '../../base/pace';
import type { Store } from '../copies';
import type { Row, Scope } from '../records';
import { check, hasFolder, type Obstacles } from './check';
import type { Site } from './inspect';
import { type State, setMarks } from './marks';
import { clearAsides, restore } from './restore';
import { select } from './select';
import { endsOf, obstacleTo, type Standing, type StandingChange, standingOf } from './standing';
import { foldersAbove, isFolder, type Swap, type Task } from './tasks';

/** The state in which the changes are to end. */
export type Goal = Exclude<State, 'interrupted'>;

function swapsOf({ path, from, before, after, state }: StandingChange, goal: Goal): Task['swaps'] {
  const swap = (at: string, early: Swap['from'], late: Swap['to']): Swap => ({
    path: at,
    ...(goal === 'undone' ? { from: late, to: early } : { from: early, to: late }),
    wasCutShort: state === 'interrupted',
  });
  if (from === undefined) return [swap(path, before, after)];
  const [left, reached] = [swap(from, before, null), swap(path, null, after)];
  return goal === 'undone' ? [reached, left] : [left, reached];
}

/** A step that made a file for another to move, or to delete, is undone with that other. */
function passingMarks({ changes, folders, passing }: Standing): [Row[], State][] {
  const stepOf = ({ runId, stepKey }: Row): string => `${runId} ${stepKey}`;
  const steps = new Set(
    [...changes, ...folders].flatMap(({ state, rows }) => (state === 'made' ? [] : rows.map(stepOf))),
  );
  const isAllUndone = changes.every(({ state }) => state !== 'made');
  const undone = new Set<Row[]>();
  for (let known = -1; known < undone.size; ) {
    known = undone.size;
    for (const rows of passing.toReversed()) {
      if (undone.has(rows) || !(isAllUndone || rows.some((row) => steps.has(stepOf(row))))) continue;
      undone.add(rows);
      for (const row of rows) steps.add(stepOf(row));
    }
  }
  return passing.map((rows) => [rows, undone.has(rows) ? 'undone' : 'made']);
}

function mark({ db }: Store, standing: Standing, states: [StandingChange, State][]): void {
  for (const [change, state] of states) change.state = state;
  db.transaction(() =>
    setMarks(db, [...states.map(([{ rows }, state]): [Row[], State] => [rows, state]), ...passingMarks(standing)]),
  );
}

/** Call it while holding the lock `undoing`. */
export async function revert(
  store: Store,
  scope: Scope,
  goal: Goal,
  { paths, shared, dryRun }: Omit<UndoRequest, 'id'>,
): Promise<{ restored: string[]; reasons: Conflict[] }> {
  const since = goal === 'undone' ? 'the run left it' : 'it was undone';
  const site: Site = { ...store, folder: scope.folder, since, pace: createPace() };
  const standing = standingOf(store.db, scope);
  const chosen = select(standing.changes, scope.folder, paths).filter(({ state }) => state !== goal);
  const jobs = chosen.map((change) => ({ change, was: change.state, path: change.path, swaps: swapsOf(change, goal) }));

  const obstacles: Obstacles = new Map();
  for (const job of jobs) {
    // Whoever began to undo a doubtful change has decided about it.
    const obstacle = obstacleTo(job.change, { shared: shared || job.was !== 'made' });
    if (obstacle) obstacles.set(job, obstacle);
  }
  const possible = (): typeof jobs => jobs.filter((job) => !obstacles.has(job));
  const foldersOf = (tasks: typeof jobs): (Swap & { change: StandingChange })[] => {
    const above = new Set(tasks.flatMap(({ change }) => endsOf(change).flatMap(foldersAbove)));
    return standing.folders
      .filter(({ path }) => above.has(path))
      .map((change) => ({ ...swapsOf(change, goal)[0], change }));
  };
  for (const [task, obstacle] of await check(site, { tasks: possible(), folders: foldersOf(possible()) })) {
    obstacles.set(task, obstacle);
  }

  if (!dryRun) await clearAsides(site, jobs);
  const tasks = possible();
  if (!dryRun && tasks.length > 0) {
    const folders = foldersOf(tasks);
    mark(
      store,
      standing,
      [...tasks, ...folders].map(({ change }) => [change, 'interrupted']),
    );
    const outcome = await restore(site, { tasks, folders });
    for (const [task, obstacle] of outcome.obstacles) obstacles.set(task, obstacle);
    const untouched = new Set(outcome.untouched);
    mark(store, standing, [
      ...tasks.map((job): [StandingChange, State] => [
        job.change,
        !obstacles.has(job) ? goal : untouched.has(job) ? job.was : 'interrupted',
      ]),
      ...folders.map(({ change, path }): [StandingChange, State] => [
        change,
        hasFolder(site, path) === isFolder(change.after) ? 'made' : 'undone',
      ]),
    ]);
  }
  return {
    restored: possible().map(({ path }) => path),
    reasons: jobs.flatMap((job) => {
      const obstacle = obstacles.get(job);
      return obstacle ? [{ path: job.path, code: obstacle.code, message: obstacle.message }] : [];
    }),
  };
}
