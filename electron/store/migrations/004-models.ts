export const models = `
CREATE TABLE model_providers (id TEXT PRIMARY KEY, base_url TEXT NOT NULL) STRICT;

CREATE TABLE model_settings (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  default_model TEXT,
  monthly_limit_usd REAL
) STRICT;

INSERT INTO model_settings (id) VALUES (1);

-- Apart from the runs, so that deleting a run does not give its cost back.
CREATE TABLE model_spending (month TEXT PRIMARY KEY, cost_usd REAL NOT NULL, unpriced INTEGER NOT NULL) STRICT;
`;
