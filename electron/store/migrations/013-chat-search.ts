import type { DatabaseSyncInstance } from '@photostructure/sqlite';

const SEARCH = `
UPDATE chats SET searchable = fold_dashes(searchable);
UPDATE chat_messages SET searchable = fold_dashes(searchable);

DROP TRIGGER forget_form;
CREATE TRIGGER forget_form AFTER DELETE ON runs BEGIN
  UPDATE chat_messages
  SET message = json_remove(message, '$.values', '$.workdir'),
    searchable = replace(lower(message ->> '$.program.name'), '-', '_')
  WHERE run_id = old.id;
END;

-- What the runs of chats produced, folded for searching.
CREATE TABLE chat_results (run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE, searchable TEXT NOT NULL) STRICT;
CREATE TRIGGER forget_result AFTER UPDATE OF finished_at ON runs WHEN old.finished_at IS NOT NULL BEGIN
  DELETE FROM chat_results WHERE run_id = old.id;
END;
`;

const DEFAULT_MODEL = `
ALTER TABLE model_settings ADD COLUMN default_address TEXT; -- of the server on which the default was chosen
`;

export function chatSearch(connection: DatabaseSyncInstance): void {
  connection.function('fold_dashes', { deterministic: true }, (text: string | null) =>
    (text ?? '').replace(/\p{Pd}/gu, '_'),
  );
  for (const sql of [SEARCH, DEFAULT_MODEL]) connection.exec(sql);
}
