export const windowState = `
CREATE TABLE drafts (key TEXT PRIMARY KEY, value TEXT NOT NULL, run_id TEXT REFERENCES runs (id) ON DELETE CASCADE) STRICT;
CREATE INDEX drafts_by_run ON drafts (run_id);

CREATE TABLE appearance (theme TEXT) STRICT; -- null until one is chosen
INSERT INTO appearance VALUES (NULL);
`;
