/** A webhook's secret is never here. */
export const triggers = `
CREATE TABLE triggers (
  serial INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  version INTEGER NOT NULL DEFAULT 0, -- rises with every change, so that of two processes only one makes a move
  enabled INTEGER NOT NULL,
  blocked_reason TEXT,
  clock TEXT, -- what position is measured in: time, runs or publications
  position INTEGER, -- a schedule's next slot, or the last event that a subscription saw; null until first enabled
  created_at INTEGER NOT NULL,
  snapshot_id TEXT NOT NULL REFERENCES snapshots,
  definition TEXT NOT NULL,
  UNIQUE (kind, id)
) STRICT;
CREATE INDEX triggers_by_position ON triggers (clock, position) WHERE enabled;

-- Apart from triggers, so that a firing or a listing never rewrites or reads a large value.
CREATE TABLE trigger_inputs (
  trigger INTEGER PRIMARY KEY REFERENCES triggers ON DELETE CASCADE,
  input TEXT NOT NULL
) STRICT;

CREATE TABLE trigger_history (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  trigger INTEGER NOT NULL REFERENCES triggers ON DELETE CASCADE,
  occurrence TEXT NOT NULL
) STRICT;
CREATE INDEX trigger_history_by_trigger ON trigger_history (trigger, number);

-- Outlives the run and the webhook: an id that was accepted once is refused ever after.
CREATE TABLE webhook_deliveries (
  webhook TEXT NOT NULL,
  delivery_id TEXT NOT NULL,
  PRIMARY KEY (webhook, delivery_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE webhook_listeners (origin TEXT PRIMARY KEY, pid INTEGER NOT NULL) STRICT;

-- How each run that a subscription queued came about.
CREATE TABLE run_causes (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  origin TEXT NOT NULL, -- the event that no subscription caused
  chain TEXT NOT NULL -- the subscriptions that led from there to this run
) STRICT;
CREATE INDEX run_causes_by_origin ON run_causes (origin);
`;
