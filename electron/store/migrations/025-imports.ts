export const imports = `
  -- A JSON array of NAME@VERSION, or NULL for none.
  ALTER TABLE authorizations ADD COLUMN packages TEXT;

  -- Files that were added in the editor. It lists them even while their program does not import them.
  CREATE TABLE added_files (path TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (path, file)) STRICT;
`;
