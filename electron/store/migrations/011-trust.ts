import { posix } from 'node:path';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';

const TABLES = `
ALTER TABLE authorizations RENAME TO authorized_paths;

-- abilities is a JSON array, or NULL once revoked. An empty name stands for every name at that path.
CREATE TABLE authorizations (
  scope TEXT NOT NULL,
  path TEXT NOT NULL,
  name TEXT NOT NULL,
  abilities TEXT,
  PRIMARY KEY (scope, path, name)
) STRICT, WITHOUT ROWID;

-- Programs that are out of the catalog, and keep their publications and repository.
CREATE TABLE unpublished (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;

const OLD_RECORDS = `
SELECT scope, old.path, abilities, sources.label,
  sighting ->> '$.facts.name' AS seen, sighting ->> '$.facts.error' AS error
FROM authorized_paths AS old LEFT JOIN sightings USING (scope, path) LEFT JOIN sources ON sources.id = scope`;

const STARTER_NAMES = "SELECT sighting ->> '$.facts.name' AS name FROM sightings WHERE scope = 'starters'";

/** The rules for validity and for abilities have changed, so the next scan has to judge every program again. */
const FORGET_VERDICTS = "UPDATE sightings SET sighting = json_set(sighting, '$.judge', '')";

type OldRecord = { scope: string; path: string } & Record<'abilities' | 'label' | 'seen' | 'error', string | null>;

/** Gives each authorization the name of its program. */
export function trust(connection: DatabaseSyncInstance): void {
  connection.exec(TABLES);
  const starters = new Set(
    connection
      .prepare(STARTER_NAMES)
      .all()
      .map(({ name }) => name),
  );
  const insert = connection.prepare('INSERT INTO authorizations VALUES (?, ?, ?, ?)');
  for (const record of connection.prepare(OLD_RECORDS).all() as OldRecord[]) {
    const name = nameOf(record);
    // It was unusable beside the starter, and must not take the starter's name before the user is asked.
    if (record.abilities !== null && starters.has(name)) continue;
    insert.run(record.scope, record.path, name, record.abilities);
  }
  connection.exec('DROP TABLE authorized_paths');
  connection.exec(FORGET_VERDICTS);
}

/** Where the files are absent or broken, a revocation holds for every name, and an authorization only for its file's. */
function nameOf({ scope, path, abilities, label, seen, error }: OldRecord): string {
  // A publication's path is made from its name, so no other can come to stand there.
  if (scope === 'published') return '';
  if (abilities === null && (!seen || error !== null)) return '';
  if (seen) return seen;
  return path === '.' && label ? label : posix.basename(path).replace(/\.(process\.json|oaf|ya?ml)$/, '');
}
