import { expect, it } from 'vitest';
import { overlapping } from './overlaps';

it.each([
  ['calls that take turns', 'effect 1 2, effect 2 3', []],
  ['calls within a long one', 'effect 1 9, effect 2 3, effect 4 5, effect 9 10', [2, 3]],
  ['a call that is still open', 'effect 1, effect 2 3', [2]],
  ['a note between calls that overlap', 'note 1 1, effect 1 5, note 2 2, effect 3 4, note 4 4', [3, 4]],
  ['a timer that lost a race', 'sleep 1, effect 1 2, effect 3 4', []],
  ['the calls of a step', 'step 1 9, effect 2 3, effect 4 5', []],
])('joins the right rows for %s', (_, rows, joined) => {
  const steps = rows.split(', ').map((row, index) => {
    const [kind, from, to] = row.split(' ');
    return { number: index + 1, kind, startedAt: Number(from), finishedAt: to && Number(to) };
  });
  expect([...overlapping(steps)]).toEqual(joined);
});
