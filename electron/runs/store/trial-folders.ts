import { hostname } from 'node:os';
import { hasEndedHere } from '../../base/is-alive';
import type { Database } from '../../store/database';

/** A copy is not kept for longer, unless its trial is going on. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

export function addTrialFolder(db: Database, path: string): void {
  const sql = 'INSERT INTO run_trial_folders (path, created_at, owner_machine, owner_pid) VALUES (?, ?, ?, ?)';
  db.run(sql, path, Date.now(), hostname(), process.pid);
}

/** The copy of a trial that can be resumed outlasts the process that made it. */
export function giveTrialFolder(db: Database, path: string, runId: string, trial: { isResumable: boolean }): void {
  const sql = 'UPDATE run_trial_folders SET run_id = ?, owner_machine = iif(?, NULL, owner_machine) WHERE path = ?';
  db.run(sql, runId, Number(trial.isResumable), path);
}

export function forgetTrialFolder(db: Database, path: string): void {
  db.run('DELETE FROM run_trial_folders WHERE path = ?', path);
}

/** Those in which no run will work again. */
export function spentTrialFolders(db: Database): string[] {
  const sql = `SELECT path, owner_machine, owner_pid, (run_id IS NOT NULL OR copy.created_at < ?1) AND NOT EXISTS (
      SELECT 1 FROM runs WHERE root_id = run_id AND finished_at IS NULL
        AND (status NOT IN ('interrupted', 'uncertain') OR copy.created_at >= ?1)
    ) AS is_over FROM run_trial_folders AS copy`;
  return db
    .all<{ path: string; owner_machine: string | null; owner_pid: number; is_over: number }>(sql, Date.now() - KEPT_MS)
    .filter((row) => row.is_over || hasEndedHere(row.owner_machine, row.owner_pid))
    .map(({ path }) => path);
}
