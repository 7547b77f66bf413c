export const trials = `
ALTER TABLE runs ADD COLUMN trial INTEGER NOT NULL DEFAULT 0;

-- The throwaway folders that trials work in. A row outlives its run, until the folder is removed.
CREATE TABLE run_trial_folders (
  path TEXT PRIMARY KEY, -- processes differ in where their temporary folder is
  run_id TEXT, -- NULL while the copy is being made
  created_at INTEGER NOT NULL,
  owner_machine TEXT, -- NULL once the copy may outlast the process that made it
  owner_pid INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`;
