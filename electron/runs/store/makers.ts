// Which runs may have made a file, told from when their effects were at work.
import type { Artifact } from '#shared/contract/runs';
import { HTTP_TOOL } from '#shared/tools/names';
import { fromColumn, toColumn } from '../../store/columns';
import type { Database } from '../../store/database';

/** A file system's clock is coarser than ours. */
const SLACK_MS = 50;
/** Stands for the end of an effect whose outcome was lost. It is the longest that a command may take. */
const LONGEST_MS = 600_000;

export interface EffectAtWork {
  rootId: string;
  /** That of the root. */
  program: string;
  /** What it wrote, where its tool tells. A command does not. */
  artifacts?: Artifact[];
}

type Row = Omit<EffectAtWork, 'artifacts'> & { artifacts: string | null };

/** The effects that could change a file, and were at work at this time. */
export function effectsAtWork(db: Database, time: number): EffectAtWork[] {
  const condition = `sent_at BETWEEN ?1 - ${LONGEST_MS} AND ?1 + ${SLACK_MS}
    AND coalesce(steps.finished_at, ?1) >= ?1 - ${SLACK_MS} AND steps.tool != ?2`;
  return selectEffects(db, condition, time, HTTP_TOOL);
}

/** A file's own times do not tell when a folder was moved with it inside. */
export const movesSince = (db: Database, time: number): EffectAtWork[] =>
  selectEffects(db, 'sent_at >= ?1 AND steps.tool = ?2 AND artifacts IS NOT NULL', time, 'move');

/** It goes by the runs that had not ended by then, since an index on the steps would slow down every effect. */
function selectEffects(db: Database, condition: string, time: number, tool: string): EffectAtWork[] {
  const sql = `SELECT root.id AS rootId, root.program, artifacts
    FROM runs CROSS JOIN steps ON run_id = runs.id JOIN runs AS root ON root.id = runs.root_id
    WHERE NOT runs.trial AND coalesce(runs.finished_at, ?1) >= ?1 - ${SLACK_MS} AND ${condition}`;
  return db
    .all<Row>(sql, time, toColumn(tool))
    .map((row) => ({ ...row, artifacts: fromColumn<Artifact[]>(row.artifacts) }));
}
