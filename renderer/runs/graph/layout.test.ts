import { expect, test } from 'vitest';
import { isDrawable, layOut } from './layout';

function chain(length: number, ...more: [number, number][]) {
  const nodes = Array.from({ length }, (_, index) => ({ id: `n${index}`, label: `${index}`, kind: 'task' }));
  const links = [...nodes.slice(1).map((_, index) => [index, index + 1]), ...more];
  return { nodes, edges: links.map(([from, to]) => ({ from: `n${from}`, to: `n${to}` })) };
}

test('a graph with loops is laid out from top to bottom', () => {
  const graph = chain(3, [2, 1], [1, 1]);
  expect(isDrawable(graph)).toBe(true);
  const { nodes, edges } = layOut(graph);
  expect([...nodes].sort((a, b) => a.y - b.y).map(({ id }) => id)).toEqual(['n0', 'n1', 'n2']);
  expect(edges.map(({ path }) => path)).toEqual(graph.edges.map(() => expect.not.stringMatching(/NaN|undefined/)));
});

test('a huge graph is not drawn, nor a small one whose edges cross many rows', () => {
  const exits = Array.from({ length: 98 }, (_, index): [number, number] => [index, 99]);
  expect([chain(256), chain(20_000), chain(100, ...exits)].map(isDrawable)).toEqual([true, false, false]);
});
