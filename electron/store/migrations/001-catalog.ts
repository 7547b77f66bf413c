export const catalog = `
CREATE TABLE catalog_state (revision INTEGER NOT NULL) STRICT;
INSERT INTO catalog_state VALUES (0);

-- An unbound checkout keeps its row, so that its revocations hold when it is bound again.
CREATE TABLE sources (
  id TEXT PRIMARY KEY,
  label TEXT NOT NULL,
  path TEXT NOT NULL UNIQUE,
  url TEXT,
  bound INTEGER NOT NULL DEFAULT 1,
  missing INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What scans have found. Only a cache: nothing runs on its word.
CREATE TABLE sightings (
  scope TEXT NOT NULL,
  path TEXT NOT NULL,
  sighting TEXT NOT NULL,
  PRIMARY KEY (scope, path)
) STRICT, WITHOUT ROWID;

-- abilities is a JSON array, or NULL once revoked.
CREATE TABLE authorizations (
  scope TEXT NOT NULL,
  path TEXT NOT NULL,
  abilities TEXT,
  PRIMARY KEY (scope, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE favorites (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE tested_digests (digest TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Published programs and their pins, by content, so that they outlive the places they came from.
CREATE TABLE published_blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
CREATE TABLE published_snapshots (id TEXT PRIMARY KEY, manifest TEXT NOT NULL) STRICT;

CREATE TABLE publications (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  publication TEXT NOT NULL
) STRICT;
CREATE INDEX publications_by_name ON publications (name, sequence);

-- Written before a repository changes and deleted after, so that a killed publish can be finished or forgotten.
CREATE TABLE publish_intents (name TEXT PRIMARY KEY, intent TEXT NOT NULL) STRICT;

-- The places that each program was published from.
CREATE TABLE working_copies (path TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;

CREATE TABLE workspaces (path TEXT PRIMARY KEY) STRICT;

CREATE TABLE unsaved_edits (path TEXT NOT NULL, file TEXT NOT NULL, edit TEXT NOT NULL, PRIMARY KEY (path, file)) STRICT;
`;
