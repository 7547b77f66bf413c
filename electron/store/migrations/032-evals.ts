export const evals = `
CREATE TABLE evals (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  request TEXT NOT NULL,
  budget_usd REAL,
  spent_usd REAL NOT NULL DEFAULT 0,
  unpriced INTEGER NOT NULL DEFAULT 0,
  ending TEXT, -- how it has stopped, or is to stop
  fault TEXT, -- why it could not go on
  owner TEXT, -- names one spell of driving it
  owner_machine TEXT,
  owner_pid INTEGER,
  lease_until INTEGER
) STRICT;

CREATE TABLE eval_columns (
  eval_id TEXT NOT NULL REFERENCES evals (id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  snapshot_id TEXT NOT NULL,
  needs TEXT NOT NULL,
  heading TEXT NOT NULL,
  PRIMARY KEY (eval_id, number)
) STRICT;

CREATE TABLE eval_cases (
  eval_id TEXT NOT NULL REFERENCES evals (id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  heading TEXT NOT NULL,
  check_count INTEGER NOT NULL,
  baseline_digest TEXT,
  content TEXT NOT NULL,
  past TEXT,
  PRIMARY KEY (eval_id, number)
) STRICT;

CREATE TABLE eval_cells (
  eval_id TEXT NOT NULL REFERENCES evals (id) ON DELETE CASCADE,
  case_number INTEGER NOT NULL,
  column_number INTEGER NOT NULL,
  status TEXT NOT NULL,
  input TEXT, -- as this column's program takes it, or NULL when that refuses it
  run_id TEXT REFERENCES runs (id) ON DELETE SET NULL,
  taken_up_at INTEGER,
  worked_ms INTEGER NOT NULL DEFAULT 0, -- before it was last taken up
  result TEXT,
  output TEXT,
  findings TEXT NOT NULL DEFAULT '[]', -- of the checks that were made so far
  PRIMARY KEY (eval_id, case_number, column_number)
) STRICT;
CREATE INDEX eval_cells_by_run ON eval_cells (run_id) WHERE run_id IS NOT NULL;

CREATE TRIGGER release_evals_content AFTER DELETE ON evals BEGIN
  DELETE FROM content_holds WHERE holder = 'eval:' || old.id;
  UPDATE erasure SET deletions = deletions + 1;
END;
`;
