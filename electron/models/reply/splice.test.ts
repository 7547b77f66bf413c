import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seamOf, splice } from './splice';

const HEADER = 'customer_number,customer_name,invoice_date,amount_before_tax,amount\n';
const ROW = '{"sensor": "boiler room, north wall", "state": "nothing to report", "value": 0},\n';

test.each([
  ['goes on in a run of zeros', `[${'0, '.repeat(300)}`, `${'0, '.repeat(250)}1]`],
  ['goes on with equal rows', ROW.repeat(20), ROW.repeat(8)],
  ['goes on with one more of a few equal rows', `[\n${ROW.repeat(2)}`, `${ROW}]`],
  ['repeats only the header', `${HEADER}1,Ada,2026-01-05,10,12\n`, `${HEADER}2,Bo,2026-01-06,5,6\n`],
  ['loses the space between two numbers', 'Sizes: 12 ', 'Sizes: 125'],
  ['loses the end of a line', 'x = 1\n', 'x = 1 y = 2'],
])('nothing is joined when the model %s', (_how, text, more) => {
  expect(splice(text, more)).toBeUndefined();
});

test('a longer seam tells equal rows apart', () => {
  const text = `[\n${ROW.repeat(2)}`;
  expect(splice(text, `${seamOf(text)}\n${ROW}]`)).toBe(`[\n${ROW.repeat(3)}]`);
});

test('wherever a text is cut, and however much is repeated with the seam, it is joined rightly or not at all', () => {
  const runs = fc.tuple(fc.constantFrom('0', '1, ', '\n', '  ', '😀', ROW), fc.integer({ min: 1, max: 40 }));
  const texts = fc.array(runs, { minLength: 1 }).map((all) => `[${all.map(([s, n]) => s.repeat(n)).join('')}]`);
  let joined = 0;
  const property = fc.property(texts, fc.nat(), fc.nat(200), (whole, place, extra) => {
    const text = whole.slice(0, 1 + (place % (whole.length - 1)));
    const result = splice(text, whole.slice(Math.max(0, text.lastIndexOf(seamOf(text)) - extra)));
    if (result !== undefined) joined++;
    expect(result ?? whole).toBe(whole);
  });
  fc.assert(property, { seed: 16, numRuns: 1000 });
  expect(joined).toBeGreaterThan(300);
});
