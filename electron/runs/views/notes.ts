// What a run has noted about itself that is shown above its timeline.
import type { GoalOutcome } from '#shared/agents/goal';
import type { Run } from '#shared/contract/runs';
import { canonicalJson, type Json } from '#shared/json';
import type { Topic } from '#shared/run-context';
import { readJson } from '../../store/content';
import type { Database } from '../../store/database';
import type { RunRecord } from '../core/records';
import { notesUnder } from '../store/steps';

function ownNote(db: Database, run: RunRecord, topic: Topic): Json | undefined {
  const note = notesUnder(db, run, topic).findLast(({ runId }) => runId === run.id);
  return note && readJson(db, note.output);
}

export const planOf = (db: Database, run: RunRecord): Json | undefined => ownNote(db, run, 'plan');

export const reportOf = (db: Database, run: RunRecord): string | undefined =>
  run.status === 'completed' ? (ownNote(db, run, 'report') as string | undefined) : undefined;

/** Each is given once, although every round of a goal notes it. */
export const warningsOf = (db: Database, run: RunRecord): string[] => [
  ...new Set(notesUnder(db, run, 'warning').flatMap(({ output }) => readJson(db, output) as string[])),
];

/** A goal that was taken up again has the same brief, and only its last outcome counts. */
export function unmetGoalsOf(db: Database, run: RunRecord): NonNullable<Run['unmetGoals']> {
  const outcomes = notesUnder(db, run, 'goal').map(({ output }) => readJson(db, output) as GoalOutcome);
  return [...new Map(outcomes.map((outcome) => [canonicalJson(outcome.brief), outcome])).values()]
    .filter(({ status }) => status !== 'achieved')
    .map(({ reason, progress }) => ({ reason, open: progress.open }));
}
