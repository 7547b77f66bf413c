export const modelPrices = `
-- In US dollars for a million tokens. The model is provider/name, or provider/* for the rest of that provider's.
CREATE TABLE model_prices (
  model TEXT PRIMARY KEY,
  input REAL NOT NULL,
  output REAL NOT NULL,
  cached REAL,
  cache_write REAL
) STRICT;

CREATE TRIGGER count_deleted_model_prices AFTER DELETE ON model_prices BEGIN
  UPDATE erasure SET deletions = deletions + 1;
END;
`;
