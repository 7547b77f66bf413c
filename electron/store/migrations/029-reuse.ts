export const reuse = `
ALTER TABLE runs ADD COLUMN continues TEXT; -- a run, which may have been deleted since
CREATE INDEX continued_runs ON runs (continues) WHERE continues IS NOT NULL;

ALTER TABLE steps ADD COLUMN reused TEXT; -- JSON
ALTER TABLE steps ADD COLUMN clock INTEGER; -- what it sets its run's clock to, in place of finished_at
CREATE INDEX reused_steps ON steps (run_id) WHERE reused IS NOT NULL;

-- The earlier calls that a root run and its children may reuse. They never change.
CREATE TABLE past_calls (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  call TEXT NOT NULL, -- JSON
  UNIQUE (run_id, position)
) STRICT;

-- What they have made of those calls. It only grows, so a process reads just what is new to it.
CREATE TABLE past_marks (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  mark TEXT NOT NULL, -- JSON
  PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;
`;
