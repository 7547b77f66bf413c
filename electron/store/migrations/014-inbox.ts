import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import type { Json } from '#shared/json';
import { unpackJson } from '#shared/packed-json';
import { searchableRun } from '#shared/run-search';
import { decodeText } from '#shared/text';

const TABLES = `
ALTER TABLE runs ADD COLUMN trigger TEXT; -- the kind and id of the trigger that started it
UPDATE runs SET trigger = json_object('kind', kind, 'id', triggers.id)
  FROM trigger_history JOIN triggers ON serial = trigger_history.trigger
  WHERE runs.id = occurrence ->> 'runId' AND occurrence ->> 'outcome' = 'queued';

ALTER TABLE runs ADD COLUMN reopenings INTEGER NOT NULL DEFAULT 0; -- how often it has gone on after failing
ALTER TABLE steps ADD COLUMN subject TEXT; -- what an effect works on, where its label does not say
ALTER TABLE run_signals ADD COLUMN delivered INTEGER NOT NULL DEFAULT 0; -- to the run's workflow on Temporal

-- Apart from run_values, so that a search never touches a large value.
CREATE TABLE run_search (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  searchable TEXT NOT NULL
) STRICT;
`;

const UNTOLD = `'{"inputTokens":0,"outputTokens":0,"costUsd":null}'`;

const CUT_OFF = `tool = '"model_request"' AND steps.status = 'cancelled' AND steps.usage IS NULL
  AND binding IS NOT NULL AND binding ->> 'carriedFrom' IS NULL`;

/** A model request that was cut off may have been billed, so the cost of its run and their ancestors is not known. */
const UNKNOWN_COSTS = `
UPDATE runs SET usage = json_set(coalesce(usage, ${UNTOLD}), '$.costUsd', NULL) WHERE id IN (
  SELECT kin.value FROM steps JOIN runs AS own ON own.id = run_id, json_each(json_insert(own.ancestors, '$[#]', own.id)) AS kin
  WHERE ${CUT_OFF});
UPDATE steps SET usage = ${UNTOLD} WHERE ${CUT_OFF};
`;

export function inbox(connection: DatabaseSyncInstance): void {
  for (const sql of [TABLES, UNKNOWN_COSTS]) connection.exec(sql);
  const piece = connection.prepare('SELECT bytes FROM content JOIN content_parts ON content_id = id WHERE digest = ?');
  const inputOf = connection.prepare('SELECT input FROM run_values WHERE run_id = ?');
  const insert = connection.prepare('INSERT INTO run_search VALUES (?, ?)');

  function readInput(id: string): Json {
    try {
      return unpackJson(inputOf.get(id).input, (digest) => decodeText(piece.get(digest).bytes));
    } catch {
      // One damaged input must not keep the whole folder from opening. Its run reports it when shown.
      return null;
    }
  }

  for (const { id, program } of connection.prepare('SELECT id, program FROM runs').all()) {
    insert.run(id, searchableRun(program, readInput(id)));
  }
}
