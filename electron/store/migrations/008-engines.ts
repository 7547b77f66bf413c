export const engines = `
-- The server and task queue of a run that lives on Temporal. Its rows here are a mirror, which no local host drives.
ALTER TABLE runs ADD COLUMN remote TEXT;
CREATE INDEX remote_runs ON runs (id) WHERE remote IS NOT NULL AND parent_id IS NULL AND finished_at IS NULL;

-- How far the mirror of a remote run and its children has come.
CREATE TABLE mirrors (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  sent_nudges INTEGER, -- the run's nudges when its replies were last sent; null until the server has the run
  revision INTEGER NOT NULL DEFAULT 0, -- the workflow's latest change that is here
  history TEXT, -- where its history ended when it was last read
  notice TEXT -- why the mirror may be behind
) STRICT;

CREATE TABLE engine_choice (
  one INTEGER PRIMARY KEY CHECK (one = 1),
  engine TEXT NOT NULL,
  server TEXT NOT NULL -- kept while the local engine is chosen
) STRICT;
`;
