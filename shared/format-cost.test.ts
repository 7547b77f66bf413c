import { expect, test } from 'vitest';
import { formatCost } from './format-cost';

test.each([
  [null, 'cost unknown'],
  [0, '$0.00'],
  [0.00004, '<$0.0001'],
  [0.004, '$0.0040'],
  [12.5, '$12.50'],
])('%s reads as %s', (usd, text) => expect(formatCost(usd)).toBe(text));
