export const trials = `
ALTER TABLE runs ADD COLUMN trial INTEGER NOT NULL DEFAULT 0;

-- The throwaway folders that trials work in. A row outlives its run, until the folder is removed.
CREATE TABLE run_trial_folders (
  name TEXT PRIMARY KEY, -- in the system's temporary folder
  run_id TEXT, -- NULL while the copy is being made
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`;
