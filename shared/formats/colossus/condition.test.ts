import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFailure } from '../../failure';
import { valueAt } from '../../json';
import { holds, parseCondition } from './condition';

const DATA = { n: 1, none: null, list: [1, 2], map: { b: 1, a: 2 }, 'a/b': 'x && y', bmp: '～', astral: '😀' };
const evaluate = (expression, data = DATA) => holds(parseCondition(expression), (pointer) => valueAt(data, pointer));

test.each([
  ['/n==1.0', true],
  ['/n == "1"', false],
  ['!/n == 2', true],
  ['/gone != 1', false],
  ['exists(/none) && !exists(/constructor)', true],
  ['/list == [1,2] && /list/1 >= 2', true],
  ['/map == {"a":2,"b":1}', true],
  ['{} == []', false],
  ['/a~1b == "x && y"', true],
  ['/bmp < /astral', true],
  ['"a" < "ab" && "ab" > "a" && "a" <= "a"', true],
  ['/none <= /none || /n < "2"', false],
  ['1 == 1 || 1 == 2 && 1 == 2', true],
  [`${'('.repeat(128)}1 == 1${')'.repeat(128)}`, true],
])('%s is %s', (expression, expected) => {
  expect(evaluate(expression)).toBe(expected);
});

test.each([
  ['', 'found the end'],
  ['true', 'Expected a comparison such as == true after true'],
  ['1 < 2 < 3', 'Expected &&, || or the end after 2, but found <'],
  ["/a == 'x'", 'double quotes'],
  ['/a == [1, 2]', 'found [1,'],
  ['/a = 1', 'found ='],
  ['/a == 1 & /b == 1', 'found &'],
  ['exists(1)', 'Expected a pointer'],
  ['(/a == 1', 'Expected )'],
  [`${'('.repeat(129)}1 == 1${')'.repeat(129)}`, '128 levels'],
  [`/a == "${'é'.repeat(8200)}"`, '16384 bytes'],
])('refusal %#', (expression, message) => {
  expect(() => parseCondition(expression)).toThrow(message);
});

test('any formula means what its tree means', () => {
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 5 },
      fc.tuple(fc.nat(3), fc.nat(3)).map(([a, b]) => ({ text: `${a}<=${b}`, value: a <= b })),
      tie('formula').map(({ text, value }) => ({ text: `!(${text})`, value: !value })),
      fc.tuple(tie('formula'), tie('formula'), tie('formula')).map(([a, b, c]) => ({
        text: `(${a.text} || ${b.text}&&${c.text})`,
        value: a.value || (b.value && c.value),
      })),
    ),
  }));
  const short = formula.filter(({ text }) => text.length < 400);
  fc.assert(
    fc.property(short, ({ text, value }) => void expect(evaluate(text)).toBe(value)),
    { seed: 7 },
  );
});

test('any text is evaluated or refused, never a crash', () => {
  const unit = fc.constantFrom('/n', '1', '"', '\\', ' ', '(', ')', '!', '==', '<', '&&', '|', 'exists', '[', '1e999');
  const check = (text) => {
    try {
      expect(evaluate(text)).toBeTypeOf('boolean');
    } catch (error) {
      expect(isFailure(error, 'invalid_condition')).toBe(true);
    }
  };
  fc.assert(fc.property(fc.string({ unit }), check), { seed: 7, numRuns: 2000 });
});
