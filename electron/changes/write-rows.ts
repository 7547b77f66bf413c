// The row of a write, which is stored with the step's intent and completed with its result.
import type { PathState } from '#shared/contract/changes';
import { createPace } from '../base/pace';
import { fromColumn, toColumn } from '../store/columns';
import type { Database } from '../store/database';
import { verdictOn } from './attribution';
import { createPacker, type Store, saveCopy } from './copies';
import { latenessAfter } from './marks';
import { type Append, addGap, type StoredSteps, stateColumn, stateIn, stepsIn } from './records';
import { isSameState, look } from './state';

/** `host` starts the ids of all this process's marks. */
export type Writer = { runId: string; recorder: string; host: string };

/** A recorder has at most one write under way at a path. */
export type OpenRow = { recorder: string; path: string; before: PathState | null };

const OPEN_ROW = 'recorder = ?1 AND path = ?2';

export const lastChange = (db: Database): number =>
  db.get<{ id: number | null }>('SELECT max(id) AS id FROM changes')?.id ?? 0;

/** Writes take turns within a process. Those of two processes that meet at a path name each other. */
function markRivals(db: Database, { runId, host }: Writer, path: string, since: number): string[] {
  const rivals = db.all<{ id: number; runId: string; mayBeOf: string | null }>(
    `SELECT id, run_id AS runId, may_be_of AS mayBeOf FROM changes INDEXED BY open_changes
       WHERE recorder IS NOT NULL AND id <= ?2 AND path = ?1 AND instr(recorder, ?3) != 1
     UNION ALL SELECT id, run_id, may_be_of FROM changes WHERE id > ?2 AND path = ?1 AND NOT by_command`,
    ...[path, since, host],
  );
  for (const { id, mayBeOf } of rivals) {
    db.run(
      'UPDATE changes SET may_be_of = ? WHERE id = ?',
      toColumn([...(fromColumn<string[]>(mayBeOf) ?? []), runId]),
      id,
    );
  }
  return rivals.map((rival) => rival.runId);
}

/** `since` is the last change that was stored before the path was looked at. */
export function openRow(db: Database, writer: Writer, { path, before }: OpenRow, stepKey: string, since: number): void {
  const rivals = markRivals(db, writer, path, since);
  const sql = 'INSERT INTO changes (run_id, step_key, path, before, recorder, may_be_of) VALUES (?, ?, ?, ?, ?, ?)';
  const mayBeOf = toColumn(rivals.length > 0 ? rivals : undefined);
  db.run(sql, writer.runId, toColumn(stepKey), path, stateColumn(before), writer.recorder, mayBeOf);
}

/** Hands the row on to the next append. */
export function passRow(db: Database, { recorder, path }: OpenRow, stepKey: string, earlier: Append[]): void {
  const sql = `UPDATE changes SET step_key = ?3, earlier = ?4 WHERE ${OPEN_ROW}`;
  db.run(sql, recorder, path, toColumn(stepKey), JSON.stringify(earlier));
}

export function completeRow(db: Database, row: OpenRow, after: PathState | null, isLate = false): void {
  const { recorder, path, before } = row;
  if (isSameState(before, after)) return void db.run(`DELETE FROM changes WHERE ${OPEN_ROW}`, recorder, path);
  const sql = `UPDATE changes SET after = ?3, after_stop = ?4, recorder = NULL WHERE ${OPEN_ROW}`;
  db.run(sql, recorder, path, stateColumn(after), +isLate);
}

/** Completes the writes of a recorder that has died, from what is there now. */
export async function settleWrites(store: Store, recorder: string): Promise<void> {
  const { home, db } = store;
  const pace = createPace();
  const packer = createPacker(store, pace);
  const lateness = latenessAfter(home, recorder);
  const completions: (() => void)[] = [];
  const rows = db.all<StoredSteps & { id: number; runId: string; path: string }>(
    'SELECT id, run_id AS runId, path, step_key AS stepKey, before, after, earlier FROM changes WHERE recorder = ?',
    recorder,
  );
  for (const { id, runId, path, ...row } of rows) {
    const before = stepsIn(row).at(-1)?.before ?? null;
    const { state = null, stats, bytes } = (await look(path, pace)) ?? {};
    const verdict = isSameState(before, state) ? 'in_time' : verdictOn(stats, lateness);
    const isOwn = verdict !== 'too_late';
    // Without room for the copy, the change is still worth knowing.
    const copy =
      isOwn && state?.kind === 'file' && bytes && (await packer.keep(state.digest, bytes).catch(() => undefined));
    completions.push(() => {
      if (!db.get('SELECT 1 FROM changes WHERE id = ? AND recorder = ?', id, recorder)) return;
      if (copy) saveCopy(db, copy);
      if (!isOwn) addGap(db, runId, 'after_stop', path);
      completeRow(db, { recorder, path, before: stateIn(row.before) }, isOwn ? state : before, verdict === 'doubtful');
    });
  }
  if (rows.length === 0) return;
  await packer.sync();
  db.transaction(() => {
    for (const completion of completions) completion();
  });
}
