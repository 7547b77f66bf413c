export const overlappingCalls = `
  -- The turn of the latest result that the program had when it made the call. NULL where calls do not queue.
  ALTER TABLE steps ADD COLUMN made_after_turn INTEGER;
`;
