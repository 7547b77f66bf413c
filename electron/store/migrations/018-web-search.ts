export const webSearch = `
-- The provider with the highest rank is the one in use. Keys are in the secret store.
CREATE TABLE search_providers (
  name TEXT PRIMARY KEY,
  address TEXT,
  rank INTEGER NOT NULL
) STRICT;
`;
