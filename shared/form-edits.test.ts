import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdit, editsBetween } from './form-edits';
import { canonicalJson } from './json';

test('the edits between two values turn the one into the other', () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const values = fc.oneof(any, fc.dictionary(fc.constantFrom('a', 'b', '', '__proto__'), any));
  fc.assert(
    fc.property(fc.option(values, { nil: undefined }), values, (before, after) => {
      const edited = editsBetween(before, after).reduce(applyEdit, { values: before });
      expect(canonicalJson(edited.values)).toBe(canonicalJson(after));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a field that did not change is not sent', () => {
  expect(editsBetween({ a: [1], b: 'x' }, { a: [1], b: 'y' })).toEqual([{ field: 'b', value: 'y' }]);
});
