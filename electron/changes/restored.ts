import type { Database } from '../store/database';
import { addGap } from './records';

/** For a database that comes from a backup, which holds no copies. What each run changed is still known. */
export function forgetCopies(db: Database): void {
  const runsIn = (sql: string): string[] => db.all<{ run_id: string }>(sql).map((row) => row.run_id);
  db.transaction(() => {
    const open =
      'SELECT run_id FROM changes WHERE recorder IS NOT NULL UNION SELECT run_id FROM commands WHERE ended_at IS NULL';
    for (const id of runsIn(open)) addGap(db, id, 'lost');
    db.run('DELETE FROM changes WHERE recorder IS NOT NULL');
    for (const id of runsIn('SELECT DISTINCT run_id FROM changes')) addGap(db, id, 'restored');
    for (const table of ['commands', 'images', 'copies']) db.run(`DELETE FROM ${table}`);
  });
}
