import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { sha256 } from '../../base/digest';

const CONTENT = `
CREATE TABLE content (
  id INTEGER PRIMARY KEY,
  digest TEXT UNIQUE -- SHA-256; null while a stream is being written
) STRICT;

CREATE TABLE content_parts (
  content_id INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
  position INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (content_id, position)
) STRICT;

CREATE TABLE content_holds (
  holder TEXT NOT NULL, -- the id of a snapshot or of a root run
  content_id INTEGER NOT NULL REFERENCES content,
  PRIMARY KEY (holder, content_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX content_holds_by_content ON content_holds (content_id);

CREATE TRIGGER collect_content AFTER DELETE ON content_holds
WHEN NOT EXISTS (SELECT 1 FROM content_holds WHERE content_id = old.content_id)
BEGIN DELETE FROM content WHERE id = old.content_id; END;

CREATE TRIGGER release_run_content AFTER DELETE ON runs
BEGIN DELETE FROM content_holds WHERE holder = old.id; END;

CREATE TRIGGER release_snapshot_content AFTER DELETE ON snapshots
BEGIN DELETE FROM content_holds WHERE holder = old.id; END;
`;

/** The snapshots of runs and those of publications become one table, under the ids that they had. */
const SNAPSHOTS = `
ALTER TABLE snapshots RENAME COLUMN kept TO reserved; -- for a trigger
ALTER TABLE snapshots ADD COLUMN kept INTEGER NOT NULL DEFAULT 0; -- for good

UPDATE snapshots SET manifest = json_set(manifest, '$.files', json((
  SELECT json_group_array(json_array(path, sha256(bytes)) ORDER BY snapshot_files.rowid)
  FROM snapshot_files WHERE digest = manifest ->> 'digest'
)));
INSERT INTO snapshots (id, manifest, kept) SELECT id, manifest, 1 FROM published_snapshots;

INSERT OR IGNORE INTO published_blobs SELECT sha256(bytes), bytes FROM snapshot_files;
INSERT INTO content (id, digest) SELECT rowid, hash FROM published_blobs;
INSERT INTO content_parts SELECT rowid, 0, bytes FROM published_blobs;
INSERT OR IGNORE INTO content_holds
  SELECT snapshots.id, content.id FROM snapshots, json_each(manifest, '$.files') AS file
  JOIN content ON digest = file.value ->> 1;

DROP TABLE snapshot_files;
DROP TABLE published_snapshots;
DROP TABLE published_blobs;
`;

const RUNS = `
ALTER TABLE runs RENAME COLUMN nudges TO arrivals;
ALTER TABLE runs ADD COLUMN started_at INTEGER; -- when it first left the queue
UPDATE runs SET started_at = created_at WHERE generation > 0 OR remote IS NOT NULL;
ALTER TABLE mirrors RENAME COLUMN sent_nudges TO sent_arrivals;
-- How often the run has been moved to a new workflow.
ALTER TABLE mirrors ADD COLUMN handovers INTEGER NOT NULL DEFAULT 0;

ALTER TABLE steps ADD COLUMN origin_digest TEXT;
ALTER TABLE steps ADD COLUMN topic TEXT;
UPDATE steps INDEXED BY plan_steps SET topic = 'plan' WHERE kind = 'note' AND label = '"Plan"' AND key GLOB '*/plan"';
UPDATE steps INDEXED BY goal_steps SET topic = 'goal'
  WHERE kind = 'note' AND label GLOB '"Goal *' AND key GLOB '*/outcome"';
DROP INDEX plan_steps;
DROP INDEX goal_steps;
CREATE INDEX steps_by_topic ON steps (run_id, topic, number) WHERE topic IS NOT NULL;
`;

export function content(connection: DatabaseSyncInstance): void {
  connection.function('sha256', { deterministic: true }, (bytes: Uint8Array | null) => sha256(bytes ?? ''));
  for (const sql of [CONTENT, SNAPSHOTS, RUNS]) connection.exec(sql);
}
