import type { GoalOutcome } from '#shared/agents/goal';
import { canonicalJson, type Json } from '#shared/json';
import type { Database } from '../../store/database';
import { lineageOf, type RunRow } from '../store/runs';
import type { StepRow } from '../store/steps';
import { fromColumn } from '../values';

type UnmetGoal = { reason: string; open: string[] };

/** What a run has noted about itself that is shown above its timeline. */
export function findingsOf(db: Database, run: RunRow): { plan?: Json; unmetGoals?: UnmetGoal[] } {
  const unmetGoals = unmetGoalsUnder(db, run);
  return { plan: planOf(db, run.id), ...(unmetGoals.length > 0 && { unmetGoals }) };
}

function planOf(db: Database, id: string): Json | undefined {
  const note = db.get<StepRow>(
    `SELECT output FROM steps INDEXED BY plan_steps
     WHERE run_id = ? AND kind = 'note' AND label = '"Plan"' AND key GLOB '*/plan"' ORDER BY number DESC LIMIT 1`,
    id,
  );
  return fromColumn(note?.output ?? null);
}

/** A goal that was taken up again has the same brief, and only its last outcome counts. */
function unmetGoalsUnder(db: Database, run: RunRow): UnmetGoal[] {
  const outcomes = db
    .all<Pick<RunRow, 'id' | 'ancestors'> & { output: string }>(
      `SELECT id, ancestors, output FROM runs CROSS JOIN steps INDEXED BY goal_steps ON run_id = id
       WHERE root_id = ? AND kind = 'note' AND label GLOB '"Goal *' AND key GLOB '*/outcome"' AND output IS NOT NULL
       ORDER BY steps.finished_at, number`,
      run.root_id,
    )
    .filter((row) => lineageOf(row).includes(run.id))
    .map(({ output }): GoalOutcome => JSON.parse(output));
  return [...new Map(outcomes.map((outcome) => [canonicalJson(outcome.brief), outcome])).values()]
    .filter(({ status }) => status !== 'achieved')
    .map(({ reason, progress }) => ({ reason, open: progress.open }));
}
