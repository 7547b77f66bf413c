export const outcomes = `
CREATE TABLE outcomes (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  type TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  recorded_at INTEGER NOT NULL,
  request TEXT NOT NULL -- canonical JSON, so that a repeat can be told from a conflict
) STRICT;
CREATE INDEX outcomes_by_run ON outcomes (run_id);

CREATE INDEX model_steps ON steps (run_id) WHERE tool = '"model_request"';
`;
