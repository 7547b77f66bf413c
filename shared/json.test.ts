import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asText, canonicalJson, parseComputedJson, parseJson, stringifyJson } from './json';
import { fromBigInt } from './numbers';
import { withinLimits } from './within-limits';

const SEEDED = { seed: 14, numRuns: 500 };
const ID = 1234567890123456789n;

const text = fc.oneof(
  fc.string({ unit: fc.constantFrom('"', '\\', ' ', ',', ':', '[', '9007199254740992', '1e400', 'é', '\n') }),
  fc.constantFrom('__proto__', 'constructor', 'value', '0'),
);
const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
const nearLimit = fc.constantFrom(2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e20, 1e21);
const valuesWith = (...numbers) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.constantFrom(null, true), text, ...numbers),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
const plain = valuesWith(double, nearLimit);
const any = valuesWith(double, nearLimit, fc.bigInt().map(fromBigInt), fc.constant(2n ** 53n));

test('any value comes back from its text, with floats as floats and integers as integers', () => {
  const comesBack = (value, indent) => void expect(parseJson(stringifyJson(value, indent))).toEqual(value);
  fc.assert(fc.property(any, fc.constantFrom(undefined, 2), comesBack), SEEDED);
});

test('what JSON.stringify wrote can be read, and has the digest and the text that it had', () => {
  fc.assert(
    fc.property(plain, (value) => {
      const stored = JSON.stringify([value]);
      expect(canonicalJson(parseJson(stored))).toBe(canonicalJson([value]));
      expect([asText(parseJson(stored)), asText([value])]).toEqual([stored, stored]);
    }),
    SEEDED,
  );
  expect(canonicalJson({ b: [1e20, 1e21, -0, 0.1], 10: ID, 9: 'é' })).toBe(
    `{"10":${ID},"9":"é","b":[100000000000000000000,1e+21,0,0.1]}`,
  );
});

test('it refuses the same texts as JSON.parse, in the same words', () => {
  const piece = fc.constantFrom('[', ']', '{', '}', '"', '\\', ',', ':', '-', '0', '.', ' ', `${ID}`);
  const faultOf = (parse, given) => {
    try {
      parse(given);
    } catch (error) {
      return String(error);
    }
  };
  const agrees = (given) => void expect(faultOf(parseComputedJson, given)).toBe(faultOf(JSON.parse, given));
  fc.assert(fc.property(fc.string({ unit: piece, maxLength: 6 }), agrees), SEEDED);
});

test('keys mean what they do to JSON.parse', () => {
  const value = parseJson(`{"__proto__": {"id": ${ID}}, "a": 1e400, "a": ${ID}, "b": {"__proto__": ${ID}}}`);
  expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  expect(stringifyJson(value)).toBe(`{"__proto__":{"id":${ID}},"a":${ID},"b":{"__proto__":${ID}}}`);
});

test.each([
  ['9007199254740991', 2 ** 53 - 1],
  ['-9007199254740992', -(2n ** 53n)],
  [`1${'0'.repeat(400)}`, 10n ** 400n],
  ['1e20', 1e20],
  ['1.0', 1],
  ['0.10000000000000001', 0.1],
  ['2.50000000000000000000', 2.5],
  ['0e999', 0],
])('%.30s is kept', (written, value) => expect(parseJson(written)).toBe(value));

test.each([
  ['too large', '1e400', '1e400 is beyond the range of numbers.'],
  ['too small', '1e-400', '1e-400 would be rounded to 0.'],
  ['too fine', '1234567890123456.78', 'would be rounded to 1234567890123456.8.'],
  ['a long fraction', `0.${'0'.repeat(3_000_000)}1`, 'would be rounded to 0.'],
  ['a long integer', '7'.repeat(5_000_000), '7… has more than the limit of 4300 digits.'],
])('a number that is %s is refused with its place', (_, written, message) => {
  const parse = () => parseJson(`{"rows": [0, {"n": ${written}}]}`);
  expect(parse).toThrow(message);
  expect(parse).toThrow(
    expect.objectContaining({ code: 'invalid_number', message: expect.stringMatching(/^At rows\.1\.n, /) }),
  );
});

test('a computed decimal is rounded, but a computed integer is not', () => {
  expect(parseComputedJson(`[0.33333333333333333333, ${ID}]`)).toEqual([1 / 3, ID]);
  expect(() => parseComputedJson('[1e400]')).toThrow('At 0, 1e400');
});

test('deep nesting and long strings use up no stack', () => {
  let value = parseJson(`${'['.repeat(100_000)}${ID}${']'.repeat(100_000)}`);
  while (Array.isArray(value)) [value] = value;
  expect(value).toBe(ID);
  expect(parseJson(stringifyJson(['"'.repeat(2_000_000), ID]))[1]).toBe(ID);
});

test.each([
  ['NaN', Number.NaN],
  ['-Infinity', -Infinity],
  ['an integer of more than 4300 digits', -(10n ** 4300n)],
])('%s from code is refused with its place', (found, number) => {
  expect(() => withinLimits({ a: 1, b: [5n, number] }, 'The input')).toThrow(`The input has ${found} at b.1,`);
});
