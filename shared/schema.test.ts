import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Json, JsonSchema } from './json';
import { fromBigInt } from './numbers';
import { describeIssues, schemaIssues } from './schema';

const ID = 1234567890123456789n;
const NEXT = ID + 1n;

test.each([
  [{ type: 'integer', minimum: 0 }, ID, ''],
  [{ type: 'number', multipleOf: 0.01 }, 10n ** 400n, ''],
  [{ type: 'string' }, ID, 'The type "number" is invalid. Expected "string".'],
  [{ maximum: ID }, NEXT, `${NEXT} is greater than ${ID}.`],
  [{ minimum: -ID }, -NEXT, `${-NEXT} is less than ${-ID}.`],
  [{ maximum: 1e19 }, ID, ''],
  [{ const: 1e20 }, 10n ** 20n, ''],
  [{ const: { id: ID } }, { id: NEXT }, `The value does not match {"id":${ID}}.`],
  [{ enum: [1, ID] }, ID, ''],
  [{ enum: [1, ID] }, NEXT, `The value does not match any of [1,${ID}].`],
  [{ uniqueItems: true }, [ID, NEXT], ''],
  [{ uniqueItems: true }, [[ID], [ID]], 'Duplicate items at indexes 0 and 1.'],
  [{ items: { multipleOf: 10 } }, [NEXT, ID, 7], `1: ${ID} is not a multiple of 10. 2: 7 is not a multiple of 10.`],
  [{ $defs: { even: { multipleOf: 2 } }, $ref: '#/$defs/even' }, ID, `${ID} is not a multiple of 2.`],
  [{ maxLength: ID }, 'short', ''],
])('large integers are checked exactly (%#)', (schema, value, message) => {
  expect(describeIssues(schemaIssues(schema, value))).toBe(message);
});

const CODE = { type: 'string', pattern: '^[A-Z]{2}$' };
const EXPECTED = 'This must match the pattern "^[A-Z]{2}$"';

test.each<[JsonSchema, Json]>([
  [CODE, 'x'],
  [{ properties: { 'a/b 新%': { items: CODE } } }, { 'a/b 新%': ['AB', 'x'] }],
  [{ properties: { $ref: CODE } }, { $ref: 'x' }],
  [{ $defs: { code: CODE, alias: { $ref: '#/$defs/code' } }, items: { $ref: '#/$defs/alias' } }, ['x']],
  [{ properties: { code: CODE, next: { $ref: '#' } } }, { next: { next: { code: 'x' } } }],
  [{ anyOf: [{ type: 'null' }, CODE] }, 'x'],
  [{ propertyNames: CODE }, { x: 1 }],
  [{ patternProperties: { '^a/': CODE } }, { 'a/b': 'x' }],
  [{ if: { type: 'number' }, else: CODE }, 'x'],
])('a pattern that is not matched is named (%#)', (schema, value) => {
  expect(describeIssues(schemaIssues(schema, value))).toContain(`${EXPECTED}.`);
});

test("a pattern comes with its schema's example", () => {
  expect(schemaIssues({ ...CODE, examples: ['DE'] }, 'x')).toEqual([
    { path: [], message: `${EXPECTED}, as "DE" does.` },
  ]);
});

test('bounds and divisors agree with arithmetic', () => {
  const near = fc.tuple(fc.constantFrom(0n, 2n ** 53n, -(2n ** 53n), ID), fc.bigInt(-3n, 3n)).map(([a, b]) => a + b);
  const divisor = fc.constantFrom(1n, 2n, 3n, 2n ** 53n, ID);
  fc.assert(
    fc.property(near, near, near, divisor, (value, least, above, by) => {
      const [minimum, exclusiveMaximum, multipleOf] = [least, above, by].map(fromBigInt);
      const issues = schemaIssues({ minimum, exclusiveMaximum, multipleOf }, fromBigInt(value));
      expect(issues).toHaveLength([value < least, value >= above, value % by !== 0n].filter(Boolean).length);
    }),
    { seed: 14, numRuns: 500 },
  );
});
