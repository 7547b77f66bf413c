/** Columns that hold text from people, programs or models hold it as JSON. */
export const runs = `
CREATE TABLE snapshots (
  id TEXT PRIMARY KEY,
  manifest TEXT NOT NULL,
  kept INTEGER NOT NULL DEFAULT 0 -- outlives the runs that use it
) STRICT;

CREATE TABLE snapshot_files (
  digest TEXT NOT NULL,
  path TEXT NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (digest, path)
) STRICT;

CREATE TABLE runs (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  root_id TEXT NOT NULL,
  parent_id TEXT,
  ancestors TEXT NOT NULL, -- from the root down
  program TEXT NOT NULL,
  format TEXT NOT NULL,
  digest TEXT NOT NULL,
  revision TEXT,
  subject TEXT NOT NULL, -- the start of its input, in words
  snapshot_id TEXT NOT NULL REFERENCES snapshots,
  status TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  finished_at INTEGER,
  wake_at INTEGER,
  nudges INTEGER NOT NULL DEFAULT 0, -- rises whenever something arrives for the run
  cancelling INTEGER NOT NULL DEFAULT 0,
  cancel_turn INTEGER, -- when the driver learnt of the cancel, among the turns of its steps
  generation INTEGER NOT NULL DEFAULT 0,
  owner_machine TEXT,
  owner_pid INTEGER,
  lease_until INTEGER,
  usage TEXT
) STRICT;
CREATE INDEX runs_by_status ON runs (status, wake_at);
CREATE INDEX runs_by_program ON runs (program);
CREATE INDEX runs_by_root ON runs (root_id, finished_at);

-- Apart from runs, so that a heartbeat or a listing never touches a large value.
CREATE TABLE run_values (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  terms TEXT NOT NULL,
  graph TEXT,
  error TEXT,
  input TEXT NOT NULL,
  output TEXT
) STRICT;

CREATE TABLE run_endings (
  cursor INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE
) STRICT;

CREATE TABLE steps (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  number INTEGER NOT NULL, -- negative for a background call that has not fired
  key TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  kind TEXT NOT NULL,
  label TEXT NOT NULL,
  tool TEXT,
  node TEXT,
  compensating INTEGER NOT NULL,
  input_digest TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  status TEXT NOT NULL,
  unsafe INTEGER NOT NULL, -- an effect that was dispatched and is unsafe to repeat
  turn INTEGER, -- its place in the order in which the driver got its results
  started_at INTEGER NOT NULL,
  finished_at INTEGER,
  child_run_id TEXT,
  usage TEXT,
  wait TEXT,
  reply TEXT,
  approved TEXT, -- the preview of what was consented to
  binding TEXT,
  artifacts TEXT,
  error TEXT,
  input TEXT NOT NULL,
  output TEXT,
  UNIQUE (run_id, number)
) STRICT;
CREATE INDEX open_steps ON steps (run_id, number) WHERE finished_at IS NULL;
CREATE INDEX steps_by_node ON steps (run_id, node, number) WHERE node IS NOT NULL;
CREATE INDEX plan_steps ON steps (run_id, number) WHERE kind = 'note' AND label = '"Plan"';
CREATE INDEX goal_steps ON steps (run_id, number) WHERE kind = 'note' AND label GLOB '"Goal *';

CREATE TABLE run_artifacts (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  UNIQUE (run_id, path)
) STRICT;

CREATE TABLE run_signals (
  position INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  address TEXT NOT NULL, -- its type and correlation key
  signal TEXT NOT NULL
) STRICT;
CREATE INDEX run_signals_by_address ON run_signals (run_id, address);

CREATE TABLE run_requests (
  key TEXT PRIMARY KEY,
  digest TEXT NOT NULL,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX run_requests_by_run ON run_requests (run_id);

-- Either for one run with its children, or standing for a content digest.
CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  run_id TEXT REFERENCES runs (id) ON DELETE CASCADE,
  digest TEXT,
  program TEXT NOT NULL,
  ability TEXT NOT NULL,
  resource TEXT,
  granted_at INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_run ON grants (run_id);
CREATE INDEX grants_by_digest ON grants (digest);
`;
