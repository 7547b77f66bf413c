import { expect, test } from 'vitest';
import { formatCost, formatTotalCost } from './format-cost';

test.each([
  [null, 'cost unknown'],
  [0, '$0.00'],
  [0.00004, '<$0.0001'],
  [0.004, '$0.0040'],
  [12.5, '$12.50'],
])('%s reads as %s', (usd, text) => expect(formatCost(usd)).toBe(text));

test.each([
  [0, 0, '$0.00'],
  [0, 2, 'cost unknown'],
  [1.5, 0, '$1.50'],
  [1.5, 2, 'at least $1.50'],
])('a total of %d with %d unknown costs reads %s', (known, unknown, text) => {
  expect(formatTotalCost(known, unknown)).toBe(text);
});
