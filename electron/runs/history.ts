import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StepDetail } from '#shared/contract/runs';
import type { JsonObject } from '#shared/json';
import { outcomeJson } from '../outcomes/json';
import { listOutcomes } from '../outcomes/store';
import type { Database } from '../store/database';
import { type RunRow, readRun } from './store/runs';
import { showRun, showStep } from './views/reading';
import { stepJson, summaryJson, waitJson } from './views/run-json';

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
