import type { Binding, Grouping, Outcome, OutcomeGroup } from '#shared/contract/outcomes';
import type { Usage } from '#shared/contract/runs';
import type { Database } from '../../store/database';

/** A run or an attempt that has ended, and so can be judged. */
export interface Subject {
  runId: string;
  step?: number;
  binding: Binding;
  status: keyof OutcomeGroup['ended'];
  startedAt: number;
  finishedAt: number;
  /** Null when a price is unknown. */
  costUsd: number | null;
}

type Row = Pick<Subject, 'runId' | 'status' | 'startedAt' | 'finishedAt'> & {
  digest: string;
  revision: string | null;
  usage: string | null;
};

const MODEL = `(steps.binding ->> 'provider') || '/' || (steps.binding ->> 'model')`;

export const addressOf = ({ runId, step }: Pick<Outcome, 'runId' | 'step'>): string => `${runId}/${step ?? ''}`;

/** Newest first. Nobody is expected to judge a trial, so it counts only where somebody has. */
export function subjectsOf(db: Database, program: string, by: Grouping, outcomes: Outcome[]): Subject[] {
  if (by === 'step') return judgedAttempts(db, program, outcomes);
  const runs = db.all<Row>(
    `SELECT id AS runId, status, created_at AS startedAt, finished_at AS finishedAt, digest, revision, usage
     FROM runs WHERE program = ? AND finished_at IS NOT NULL AND (NOT trial OR id IN (SELECT value FROM json_each(?)))
     ORDER BY position DESC`,
    ...[program, JSON.stringify(outcomes.flatMap(({ runId, step }) => (step === undefined ? runId : [])))],
  );
  if (by === 'revision') return runs.map((run) => toSubject(run, codeOf(run)));
  const models = modelsByRun(db, program);
  return runs.map((run) => toSubject(run, { models: [...(models.get(run.runId) ?? [])].sort() }));
}

const codeOf = ({ digest, revision }: Row): Binding => ({ digest, revision: revision ?? undefined });

function toSubject({ runId, status, startedAt, finishedAt, usage }: Row, binding: Binding, step?: number): Subject {
  // With no usage, no model answered, so this zero is known.
  const costUsd = usage === null ? 0 : (JSON.parse(usage) as Usage).costUsd;
  return { runId, step, binding, status, startedAt, finishedAt, costUsd };
}

/** The models that answered each run or any of its descendants. */
function modelsByRun(db: Database, program: string): Map<string, Set<string>> {
  const uses = db.all<Record<'id' | 'ancestors' | 'model', string>>(
    `SELECT DISTINCT runs.id, ancestors, ${MODEL} AS model FROM runs JOIN steps ON run_id = runs.id
     WHERE root_id IN (SELECT root_id FROM runs WHERE program = ?) AND tool = '"model_request"' AND model IS NOT NULL`,
    program,
  );
  const models = new Map<string, Set<string>>();
  for (const { id, ancestors, model } of uses) {
    for (const runId of [id, ...JSON.parse(ancestors)]) models.set(runId, (models.get(runId) ?? new Set()).add(model));
  }
  return models;
}

/**
 * Every attempt by a handler that was judged at least once: nobody is expected to judge each file that a run reads.
 * An attempt that called a program has that program's revision and cost.
 */
function judgedAttempts(db: Database, program: string, outcomes: Outcome[]): Subject[] {
  const handler = `coalesce(child.program, tool ->> '$', kind)`;
  const from = 'steps JOIN runs ON runs.id = run_id LEFT JOIN runs AS child ON child.id = child_run_id';
  const judged = outcomes.flatMap(({ runId, step }) => (step === undefined ? [] : [[runId, step]]));
  if (judged.length === 0) return [];
  const isJudged = '(run_id, number) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?2))';
  const attempts = db.all<Row & { step: number; handler: string; model: string | null }>(
    `SELECT run_id AS runId, number AS step, steps.status, steps.started_at AS startedAt,
       steps.finished_at AS finishedAt, ${handler} AS handler, ${MODEL} AS model,
       coalesce(child.usage, steps.usage) AS usage,
       coalesce(child.digest, runs.digest) AS digest, iif(child.id IS NULL, runs.revision, child.revision) AS revision
     FROM ${from}
     WHERE runs.program = ?1 AND number > 0 AND steps.finished_at IS NOT NULL AND binding ->> 'carriedFrom' IS NULL
       AND ${handler} IN (SELECT ${handler} FROM ${from} WHERE ${isJudged}) AND (NOT runs.trial OR ${isJudged})
     ORDER BY runs.position DESC, number`,
    ...[program, JSON.stringify(judged)],
  );
  return attempts.map((row) =>
    toSubject(row, { handler: row.handler, ...codeOf(row), models: row.model ? [row.model] : undefined }, row.step),
  );
}
