export const authoring = `
-- The published revision that the working copy at each real path came from.
CREATE TABLE origins (path TEXT PRIMARY KEY, revision TEXT NOT NULL) STRICT;

-- A row that outlives its host tells the next one that the publish was cut short.
CREATE TABLE unfinished_publishes (subject TEXT PRIMARY KEY) STRICT;
`;
