// The past that a run was given, and what it and its children have taken of it.
import { addUsage } from '#shared/agents/usage';
import type { Run, Usage } from '#shared/contract/runs';
import { type FileValue, filesIn } from '#shared/files';
import { parseJson, stringifyJson } from '#shared/json';
import type { Past } from '#shared/reuse/past';
import { giveToRun, isStored } from '../../files/holds';
import { pieceReader, pieceSaver } from '../../store/content';
import type { Database } from '../../store/database';
import type { Mark } from '../core/ports';
import { type RunRecord, rootIdOf } from '../core/records';
import { type KeptCall, keepCall, restoreCall } from '../core/reuse/kept';
import { SET_ASIDE } from './reopening';
import { changeRun, findRun, selectRuns } from './runs';

/**
 * Call within a transaction. The run holds all that its past needs, so the earlier runs may be deleted. Gives the
 * files among that.
 */
export function insertPast(db: Database, runId: string, past: Past, continues?: string): FileValue[] {
  const save = pieceSaver(db, runId);
  for (const [position, call] of past.entries()) {
    db.run('INSERT INTO past_calls VALUES (?, ?, ?)', runId, position, stringifyJson(keepCall(call, save)));
  }
  changeRun(db, runId, { continues });
  return shareFiles(db, runId, past, continues);
}

/** Only those that an earlier run holds: a digest from a model or a file must not reach any other run's. */
function shareFiles(db: Database, runId: string, past: Past, continues = ''): FileValue[] {
  const named = past.flatMap(({ result, artifacts = [] }) => filesIn([result ?? null, artifacts]));
  const earlier = new Set([continues, ...past.map(({ step }) => step?.runId ?? '')]);
  const holders = [...new Set([...earlier].flatMap((id) => findRun(db, id) ?? []).map(rootIdOf))];
  const held = named.filter((file) => holders.some((holder) => isStored(db, file, holder)));
  giveToRun(db, runId, held);
  return held;
}

export const keptCalls = (db: Database, rootId: string): KeptCall[] =>
  db
    .all<{ call: string }>('SELECT call FROM past_calls WHERE run_id = ? ORDER BY position', rootId)
    .map(({ call }) => parseJson<KeptCall>(call));

/** Empty for a run that was given none. A model request's arguments are null. */
export const readPast = (db: Database, rootId: string): Past =>
  keptCalls(db, rootId).map((call) => restoreCall(call, pieceReader(db)));

export function marksFrom(db: Database, rootId: string, position: number): Mark[] {
  const sql = 'SELECT position, mark FROM past_marks WHERE run_id = ? AND position >= ? ORDER BY position';
  return db.all<{ position: number; mark: string }>(sql, rootId, position).map(({ position, mark }) => {
    const [name, value] = JSON.parse(mark);
    return { position, name, value };
  });
}

export function insertMark(db: Database, rootId: string, { position, name, value }: Mark): void {
  db.run('INSERT INTO past_marks VALUES (?, ?, ?)', rootId, position, JSON.stringify([name, value]));
}

/** Oldest first. */
export const continuationsOf = (db: Database, id: string): string[] =>
  selectRuns(db, 'continues = ? ORDER BY position', id).map((run) => run.id);

/** By the run and its descendants. A clock reading is no work saved. */
export function reusedUnder(db: Database, run: RunRecord): NonNullable<Run['reused']> {
  const steps = db.all<{ saved: string | null }>(
    `SELECT reused -> 'saved' AS saved FROM runs CROSS JOIN steps INDEXED BY reused_steps ON run_id = id
     WHERE root_id = ?1 AND (id = ?2 OR ?2 IN (SELECT value FROM json_each(ancestors)))
       AND reused IS NOT NULL AND kind != 'now' AND NOT instr(key, ?3)`,
    ...[rootIdOf(run), run.id, SET_ASIDE],
  );
  const usages = steps.flatMap(({ saved }) => (saved ? [parseJson<Usage>(saved)] : []));
  return {
    count: steps.length,
    ...(usages.length > 0 && { saved: usages.reduce((sum, more) => addUsage(sum, more)) }),
  };
}
