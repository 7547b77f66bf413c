import { expect, test } from 'vitest';
import { z } from 'zod';
import { shapeProblems } from './shape';

const shape = z.object({ names: z.array(z.string().min(1)).optional() });
const messages = (names) => shapeProblems(shape, { names }).map(({ message }) => message);

test('every fault of an ordinary value is listed', () => {
  expect(messages([null, ''])).toEqual(['names[0] must be text.', 'names[1] must not be empty.']);
});

test('a huge list of faults gives one problem, and no crash', () => {
  expect(messages(Array(200_000).fill(null))).toEqual(['names[0] must be text.']);
  const nested = shapeProblems(z.array(shape), [{ names: Array(200_000).fill('') }]);
  expect(nested).toMatchObject([{ message: expect.stringContaining('too many mistakes') }]);
});
