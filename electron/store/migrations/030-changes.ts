/** Paths are absolute. A state is a `PathState` as JSON, or null where nothing is there. */
export const changes = `
CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  step_key TEXT NOT NULL,
  path TEXT NOT NULL,
  before TEXT,
  after TEXT,
  earlier TEXT, -- appends that came straight before this step's, each as its key and the state that it left
  recorder TEXT, -- set while a write is under way, and its "after" is not known
  by_command INTEGER NOT NULL DEFAULT 0,
  ahead_of INTEGER, -- a change that was stored earlier, and happened later
  may_be_of TEXT, -- the other runs that could have made it
  after_stop INTEGER NOT NULL DEFAULT 0 -- it came just after its process was last known to live
) STRICT;
CREATE INDEX changes_by_run ON changes (run_id, by_command);
CREATE INDEX open_changes ON changes (recorder, path) WHERE recorder IS NOT NULL;

CREATE TABLE undone_changes (
  change_id INTEGER PRIMARY KEY REFERENCES changes (id) ON DELETE CASCADE,
  undo INTEGER NOT NULL,
  state TEXT NOT NULL
) STRICT;

-- What a run did in its folder that is not among its changes.
CREATE TABLE change_gaps (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  reason TEXT NOT NULL,
  path TEXT NOT NULL,
  UNIQUE (run_id, reason, path)
) STRICT;

-- A folder in which commands have run, as it was last seen.
CREATE TABLE images (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  folder TEXT NOT NULL UNIQUE,
  run_id TEXT REFERENCES runs (id) ON DELETE SET NULL, -- the last to look, with which it goes
  hidden TEXT NOT NULL DEFAULT '[]', -- the paths in it that commands cannot see
  version INTEGER NOT NULL DEFAULT 0,
  seen_at INTEGER NOT NULL DEFAULT 0,
  seen_change INTEGER NOT NULL DEFAULT 0 -- it shows every write up to this one
) STRICT;
CREATE INDEX images_by_run ON images (run_id);

CREATE TABLE image_entries (
  image_id INTEGER NOT NULL REFERENCES images (id) ON DELETE CASCADE,
  route TEXT NOT NULL, -- from the folder
  state TEXT NOT NULL,
  stamp TEXT, -- null when the file has to be read again, whatever its times say
  PRIMARY KEY (image_id, route)
) STRICT, WITHOUT ROWID;

-- Those under way, and those that ended while another was.
CREATE TABLE commands (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  step_key TEXT NOT NULL,
  folder TEXT NOT NULL,
  is_recorded INTEGER NOT NULL,
  recorder TEXT NOT NULL,
  began_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;

-- Where the bytes of a digest lie, among the files of the data folder.
CREATE TABLE copies (
  digest TEXT PRIMARY KEY,
  pack TEXT NOT NULL,
  start INTEGER NOT NULL,
  size INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE copy_erasure (
  deletions INTEGER NOT NULL,
  swept INTEGER NOT NULL, -- how many of them have had their copies erased
  stale_bytes INTEGER NOT NULL -- of files that have since been changed by no run
) STRICT;
INSERT INTO copy_erasure VALUES (0, 0, 0);
CREATE TRIGGER release_run_copies BEFORE DELETE ON runs
WHEN EXISTS (SELECT 1 FROM changes WHERE run_id = old.id) OR EXISTS (SELECT 1 FROM images WHERE run_id = old.id) BEGIN
  UPDATE copy_erasure SET deletions = deletions + 1;
END;
`;
