import { expect, test } from 'vitest';
import { check } from './checks';

const long = 'x'.repeat(500);

test.each([
  ['exact', { a: 1, b: [2] }, { b: [2], a: 1 }, undefined],
  ['exact', '1', 1, 'Expected "1", and got 1.'],
  ['exact', 'a\n', 'a', 'Expected "a\\n", and got "a".'],
  ['exact', { a: [1] }, { a: [1, null] }, 'Expected nothing at a.1, and got null.'],
  ['exact', [], {}, 'Expected [], and got {}.'],
  ['exact', 2n ** 60n, 2n ** 60n + 1n, 'Expected 1152921504606846976, and got 1152921504606846977.'],
  ['exact', `${long}a`, `${long}b`, `Expected "…${long.slice(-40)}a", and got "…${long.slice(-40)}b".`],
  ['contains', 'said "hi"\n', { deep: ['He said "hi"\n'] }, undefined],
  ['contains', '42', { total: 42 }, undefined],
  ['contains', 'cafe\u0301', 'A café', undefined],
  ['contains', 'hello', 'Hello', 'The output does not contain "hello".'],
  ['schema', { required: ['a'] }, { a: 1 }, undefined],
  ['schema', { required: ['a'] }, {}, 'a: This is required.'],
  ['schema', false, 1, 'This is not allowed here.'],
] as const)('%#: %s', (kind, expected, output, reason) => {
  expect(check({ kind, expected }, output)).toEqual({ passed: reason === undefined, reason });
});
