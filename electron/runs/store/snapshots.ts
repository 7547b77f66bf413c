import type { Database } from '../../store/database';

/** Their files go with them, unless something else holds the same content. */
export function deleteUnusedSnapshots(db: Database): void {
  db.run(`
    WITH RECURSIVE used (id) AS (
      SELECT snapshot_id FROM runs UNION SELECT snapshot_id FROM eval_columns
      UNION SELECT id FROM snapshots WHERE kept OR reserved
      UNION SELECT pin.value ->> 1 FROM used JOIN snapshots USING (id), json_each(manifest, '$.dependencies') AS pin
    )
    DELETE FROM snapshots WHERE id NOT IN used`);
}
