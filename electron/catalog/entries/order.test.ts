import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPace } from '../../base/pace';
import { createOrder } from './order';

test('the order is that of a plain sort, whatever was listed before', async () => {
  const { compare } = new Intl.Collator('en');
  const name = fc.string({ unit: fc.constantFrom(...'aBé_-1日'), minLength: 1, maxLength: 2 });
  const list = fc.uniqueArray(fc.record({ id: fc.nat().map(String), name }), { selector: ({ id }) => id });
  const property = fc.asyncProperty(fc.array(list), async (lists) => {
    const order = createOrder();
    for (const entries of lists) {
      const names = new Map();
      for (const entry of entries) names.set(entry.name, [...(names.get(entry.name) ?? []), entry]);
      const expected = entries.toSorted((a, b) => compare(a.name, b.name) || compare(a.id, b.id));
      expect(await order(names, createPace())).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 1 });
});
