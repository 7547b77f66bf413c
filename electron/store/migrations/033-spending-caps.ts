export const spendingCaps = `
-- What one run of the program with this name may spend on models before it asks.
CREATE TABLE spending_caps (
  program TEXT PRIMARY KEY,
  cap_usd REAL NOT NULL
) STRICT, WITHOUT ROWID;
`;
