// Which recorded changes are undone. A mark is set before any file is touched, so a kill leaves no file undone unnoticed.
import type { Change } from '#shared/contract/changes';
import type { Database } from '../../store/database';
import { OF_RUNS, type Row, type Scope, type StoredSteps, stepsIn } from '../records';

export type State = Change['state'];

/** `undo` rises from one undo to the next. A change with no mark is `made`. */
export type Mark = { undo: number; state: Exclude<State, 'made'> };

const MARKED = 'undone_changes JOIN changes ON id = change_id';

export function marksOf(db: Database, { runIds }: Scope): Map<number, Mark> {
  const sql = `SELECT id, undo, state FROM ${MARKED} WHERE ${OF_RUNS}`;
  return new Map(db.all<Mark & { id: number }>(sql, JSON.stringify(runIds)).map((mark) => [mark.id, mark]));
}

/** Call within a transaction. */
export function setMarks(db: Database, marks: Iterable<[rows: Row[], state: State]>): void {
  const undo = db.get<{ next: number }>('SELECT coalesce(max(undo), 0) + 1 AS next FROM undone_changes')?.next ?? 1;
  const upsert = 'INSERT INTO undone_changes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET state = ?3';
  for (const [rows, state] of marks) {
    for (const { id } of rows) {
      if (state === 'made') db.run('DELETE FROM undone_changes WHERE change_id = ?', id);
      else db.run(upsert, id, undo, state);
    }
  }
}

/** The keys of the run's own steps whose work in the folder has been taken back, in whole or in part. */
export function undoneSteps(db: Database, runId: string): Set<string> {
  const sql = `SELECT step_key AS stepKey, before, after, earlier FROM ${MARKED} WHERE run_id = ? GROUP BY step_key, earlier`;
  return new Set(db.all<StoredSteps>(sql, runId).flatMap((row) => stepsIn(row).map(({ stepKey }) => stepKey)));
}

/** Differs once a change of these runs is recorded, doubted, undone or redone. */
export function versionOf(db: Database, { runIds }: Scope): string {
  const sql = `SELECT count(*), total(id), total(length(may_be_of)), total(change_id), total(change_id * length(state))
    FROM changes LEFT JOIN undone_changes ON id = change_id WHERE ${OF_RUNS} AND recorder IS NULL`;
  return Object.values(db.get<Record<string, number>>(sql, JSON.stringify(runIds)) ?? {}).join('-');
}
