export const families = `
-- Runs that share finished work, by continuing or by a rerun that carried steps over, have the same family.
ALTER TABLE runs ADD COLUMN family TEXT;
CREATE INDEX runs_by_family ON runs (family) WHERE family IS NOT NULL;
-- A later run of its family has gone on from what it did, so it must not go on by itself.
ALTER TABLE runs ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run_values ADD COLUMN source TEXT; -- the path or the name that it was started by

WITH RECURSIVE
  carried (id, origin) AS (
    SELECT rerun.id, origin.root_id FROM runs AS rerun
    CROSS JOIN steps ON steps.run_id = rerun.id AND steps.number = 1 AND json_valid(steps.binding)
    CROSS JOIN runs AS origin ON origin.id = steps.binding ->> 'carriedFrom'),
  kin (id, family) AS (
    SELECT origin, origin FROM carried WHERE origin NOT IN (SELECT id FROM carried)
    UNION SELECT carried.id, family FROM carried JOIN kin ON carried.origin = kin.id)
UPDATE runs SET family = kin.family FROM kin WHERE kin.id = runs.id;

-- The effects of a deleted run, for as long as its family has another. They hold none of its arguments or results.
CREATE TABLE run_lost_effects (
  family TEXT NOT NULL,
  root_id TEXT NOT NULL,
  run_id TEXT NOT NULL, -- with number, the step that performed it, which the deleted run may have reused
  number INTEGER NOT NULL,
  tool TEXT NOT NULL,
  input_digest TEXT NOT NULL,
  undone INTEGER NOT NULL,
  PRIMARY KEY (family, root_id, run_id, number)
) STRICT, WITHOUT ROWID;
`;
