import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference } from './difference';

const MARKS = { same: (text) => text, removed: (text) => `[-${text}]`, added: (text) => `[+${text}]` };
const marked = (before, after) => [...difference(before, after)].map(({ kind, text }) => MARKS[kind](text)).join('');

function expectBothWhole(before, after) {
  const pieces = [...difference(before, after)];
  const without = (left) => pieces.flatMap(({ kind, text }) => (kind === left ? [] : text)).join('');
  expect([without('added'), without('removed')]).toEqual([before, after]);
}

test.each([
  ['It is a bug.', 'It is a question.', 'It is a [-bug][+question].'],
  ['We are very sorry today', 'We will fix it today', 'We [-are very sorry][+will fix it] today'],
  ['one\ntwo\nthree\n', 'one\nthree\n', 'one\n[-two\n]three\n'],
  ['Это ошибка', 'Это отметка', 'Это [-ошибка][+отметка]'],
  ['今日は晴れ', '今日は雨', '今日は[-晴れ][+雨]'],
  ['', 'new', '[+new]'],
])('%j to %j', (before, after, expected) => {
  expect(marked(before, after)).toBe(expected);
});

test('the pieces hold both texts whole', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', ' ', '\n', '\r\n', '.', '😀', '雨', '\ud800') });
  fc.assert(fc.property(text, text, expectBothWhole), { seed: 20, numRuns: 500 });
});

test('so do those of texts with too many differences to find', () => {
  const lines = (word) => Array.from({ length: 3000 }, (_, index) => `${word}${index} of many\n`).join('');
  expectBothWhole(lines('old'), lines('new'));
});
