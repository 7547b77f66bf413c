/** What people delete. Each deletion is counted in its own transaction, so that a kill cannot leave it unerased. */
const ERASED_TABLES = [
  'runs',
  'chats',
  'chat_messages',
  'triggers',
  'mcp_servers',
  'sandbox_profiles',
  'model_providers',
];

const countDeletions = (table: string): string => `
CREATE TRIGGER count_deleted_${table} AFTER DELETE ON ${table} BEGIN
  UPDATE erasure SET deletions = deletions + 1;
END;`;

const FORGET_FORM = `UPDATE chat_messages
  SET message = json_remove(message, '$.values', '$.workdir'), searchable = lower(message ->> '$.program.name')`;

export const storage = `
CREATE TABLE retention (keep_runs_days INTEGER) STRICT; -- null keeps them for good
INSERT INTO retention VALUES (NULL);

CREATE TABLE erasure (
  deletions INTEGER NOT NULL,
  released INTEGER NOT NULL, -- how many of them have had their space given back
  rebuilt INTEGER NOT NULL -- how many of them came before the file was last rebuilt
) STRICT;
-- A database from before this migration still holds all that was ever deleted from it.
INSERT INTO erasure SELECT user_version > 0, 0, 0 FROM pragma_user_version;
${ERASED_TABLES.map(countDeletions).join('')}

-- A submitted form holds a copy of its run's input, which goes with the run.
ALTER TABLE chat_messages ADD COLUMN run_id TEXT AS (iif(json_valid(message), message ->> 'runId', NULL));
CREATE INDEX chat_messages_by_run ON chat_messages (run_id) WHERE run_id IS NOT NULL;
CREATE TRIGGER forget_form AFTER DELETE ON runs BEGIN
  ${FORGET_FORM} WHERE run_id = old.id;
END;
${FORGET_FORM} WHERE run_id IS NOT NULL AND run_id NOT IN (SELECT id FROM runs);

-- The id of a trigger's run stands for its slot or event, which must not fire again once the run is gone.
CREATE TABLE deleted_firings (run_id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TRIGGER remember_firing AFTER DELETE ON runs WHEN old.id GLOB 'schedule-*' OR old.id GLOB 'subscription-*' BEGIN
  INSERT OR IGNORE INTO deleted_firings VALUES (old.id);
END;
`;
