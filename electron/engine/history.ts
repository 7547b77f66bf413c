import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StepDetail } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { JsonObject } from '#shared/json';
import { outcomeJson } from '../outcomes/json';
import { listOutcomes } from '../outcomes/store';
import type { Database } from '../store/database';
import { showRun, showStep } from './reading';
import { stepJson, summaryJson, waitJson } from './run-json';
import { type RunRow, readRun } from './store/runs';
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
  const outcomes = listOutcomes(db, { runId: id }).map(outcomeJson);
  const details = { waits: run.waits.map(waitJson), steps: steps.map(stepJson), outcomes, children };
  return { ...summaryJson(run), workdir, input, output, error, artifacts, plan, ...details } as JsonObject;
}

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
