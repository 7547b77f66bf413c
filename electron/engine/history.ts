import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StepDetail } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { JsonObject } from '#shared/json';
import type { Database } from '../store/database';
import { showRun, showStep } from './reading';
import { stepJson, summaryJson, waitJson } from './run-json';
import { lineageOf, type RunRow, readRun } from './store/runs';
import { deleteUnusedSnapshots } from './store/snapshots';

const STEPS_PER_TURN = 200;

/** The run with every attempt in full, and likewise its children. */
export async function exportRun(db: Database, id: string): Promise<JsonObject> {
  const run = showRun(db, id);
  const steps: StepDetail[] = [];
  for (let number = 1; number <= run.stepCount; number++) {
    steps.push(showStep(db, id, number));
    if (number % STEPS_PER_TURN === 0) await nextTurn();
  }
  const children: JsonObject[] = [];
  const sql = 'SELECT id FROM runs WHERE root_id = ? AND parent_id = ? ORDER BY position';
  for (const child of db.all<RunRow>(sql, readRun(db, id).root_id, id)) children.push(await exportRun(db, child.id));
  const { workdir, input, output, error, artifacts, plan } = run;
  const details = { waits: run.waits.map(waitJson), steps: steps.map(stepJson), children };
  return { ...summaryJson(run), workdir, input, output, error, artifacts, plan, ...details } as JsonObject;
}

/** The path of a file that the run produced. No other file can be opened this way. */
export async function artifactPath(db: Database, id: string, path: string): Promise<string> {
  const { artifacts, workdir } = showRun(db, id);
  if (!artifacts.some((artifact) => artifact.path === path)) {
    throw new Failure('unknown_artifact', `Run ${id} did not produce ${path}.`);
  }
  const absolute = resolve(workdir, path);
  await access(absolute).catch(() => {
    throw new Failure('missing_artifact', `${absolute} has been moved or deleted since the run.`);
  });
  return absolute;
}

/** All or none. A run's journal refers to its children, so nothing is deleted from a tree that is still going. */
export function removeRuns(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const run of ids.map((id) => readRun(db, id))) {
      const tree = db.all<RunRow>('SELECT * FROM runs WHERE root_id = ?', run.root_id);
      const going = tree.find(({ finished_at }) => finished_at === null);
      if (going)
        throw new Failure('unfinished_run', `Run ${going.id} is ${going.status}. Cancel it, or let it end, first.`);
      for (const { id } of tree.filter((each) => lineageOf(each).includes(run.id)))
        db.run('DELETE FROM runs WHERE id = ?', id);
    }
    deleteUnusedSnapshots(db);
  });
}
