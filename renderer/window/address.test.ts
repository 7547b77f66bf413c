import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, routeAt } from './address';

const text = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.string({ unit: fc.constantFrom(...'/?&=#%+ .'), minLength: 1 }),
);
const page = (name, ...fields) =>
  fc.record({ page: fc.constant(name), ...Object.fromEntries(fields.map((field) => [field, text])) });

test('a route comes back whole from the address that a browser makes of it', () => {
  const routes = fc.oneof(
    page('inbox'),
    page('chat', 'id'),
    page('run', 'id', 'tab', 'step'),
    page('comparison', 'id', 'case', 'variant'),
    page('compare', 'program', 'path'),
    page('runs', 'search', 'from'),
    page('authoring', 'path', 'file'),
  );
  fc.assert(
    fc.property(routes, (route) => {
      const { hash } = new URL(addressOf(route), 'http://localhost');
      expect(hash).toBe(addressOf(route));
      expect(routeAt(hash)).toEqual(route);
    }),
    { seed: 15 },
  );
});

test('an address that names no page is no route, and one that is badly escaped does not throw', () => {
  for (const address of ['', '#', '#/', '#/constructor', '#/run', '#/comparison', '#token=abc'])
    expect(routeAt(address)).toBeUndefined();
  expect(routeAt('#/chat/%?page=settings')).toEqual({ page: 'chat', id: '%' });
});
