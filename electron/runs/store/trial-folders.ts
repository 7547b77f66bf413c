import type { Database } from '../../store/database';

/** A copy that no run has after this long was being made by a process that has died. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

export function addTrialFolder(db: Database, name: string): void {
  db.run('INSERT INTO run_trial_folders (name, created_at) VALUES (?, ?)', name, Date.now());
}

export function giveTrialFolder(db: Database, name: string, runId: string): void {
  db.run('UPDATE run_trial_folders SET run_id = ? WHERE name = ?', runId, name);
}

export function forgetTrialFolder(db: Database, name: string): void {
  db.run('DELETE FROM run_trial_folders WHERE name = ?', name);
}

/** Those in which no run will work again. */
export function spentTrialFolders(db: Database): string[] {
  const sql = `SELECT name FROM run_trial_folders WHERE iif(run_id IS NULL, created_at < ?,
    NOT EXISTS (SELECT 1 FROM runs WHERE root_id = run_id AND finished_at IS NULL))`;
  return db.all<{ name: string }>(sql, Date.now() - ABANDONED_MS).map(({ name }) => name);
}
