import { expect, test } from 'vitest';
import { dollarsIn } from './dollars';

test.each([
  [' ', undefined],
  ['0', 0],
  [' $2.50 ', 2.5],
  ['.5', 0.5],
  ['２．５', 2.5],
  [String(0.0000001), 0.0000001],
])('%j is read as %s', (typed, amount) => expect(dollarsIn(typed, 'the cap')).toBe(amount));

test.each(['0,05', '1,000', '1 000', '-1', '5 dollars', '0x10', '1.2.3', '$', '9'.repeat(400)])(
  '%j is refused, and not taken for another amount',
  (typed) => expect(() => dollarsIn(typed, 'the cap')).toThrow('Write the cap in digits'),
);

test('an amount out of bounds is told the bound', () => {
  expect(() => dollarsIn('0', 'the cap', { least: 0.01 })).toThrow('at least $0.01');
  expect(() => dollarsIn('2000', 'the cap', { most: 1000 })).toThrow('at most $1,000.00');
});
