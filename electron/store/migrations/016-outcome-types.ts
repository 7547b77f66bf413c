import type { DatabaseSyncInstance } from '@photostructure/sqlite';

/** The column is what outcomes are found by, and each request keeps its spelling. SQL's `lower` knows only ASCII. */
export function outcomeTypes(connection: DatabaseSyncInstance): void {
  const fold = connection.prepare('UPDATE outcomes SET type = ? WHERE type = ?');
  for (const { type } of connection.prepare('SELECT DISTINCT type FROM outcomes').all()) {
    fold.run(type.trim().toLowerCase().normalize(), type);
  }
}
