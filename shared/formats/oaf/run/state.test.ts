import { expect, test } from 'vitest';
import { sketch, validWorkflow } from '#test/oaf';
import { write } from './state';

function add(type, old, given) {
  const parts = { state: `a: ${type} @reducer(add)`, agents: { A: 'outputs: [a]' }, flow: 'start -> A  A -> end' };
  const state = new Map([['a', old]]);
  write(state, validWorkflow(sketch(parts)).state[0], given, 'A');
  return state.get('a');
}

test('a sum of integers is exact on both sides of 2 ** 53', () => {
  expect(add('int', 2 ** 53 - 1, 2)).toBe(2n ** 53n + 1n);
  expect(add('int', 2n ** 53n + 1n, -2)).toBe(2 ** 53 - 1);
});

test('a write fails as soon as the state could not be kept', () => {
  expect(() => add('float', 1e308, 1e308)).toThrow('makes its sum too large to hold');
  const half = 'x'.repeat(2 ** 23);
  expect(() => add('string', half, half)).toThrow('With what A gave for "a", the state grew past the limit of 16 MiB.');
});
