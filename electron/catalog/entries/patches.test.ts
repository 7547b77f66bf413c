import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatches } from '#shared/catalog-patch';
import { bindCheckout, catalogHost, workflow } from '#test/catalog';
import { createPatcher } from './patches';

const listingOf = (programs) => ({ revision: 1, scanning: false, programs });
const numbered = (count) => listingOf(Array.from({ length: count }, (_, id) => ({ id: String(id) })));

test('patches turn any edition, kept or forgotten, into any other', async () => {
  const row = fc.record({ id: fc.constantFrom(...'abcdefgh'), tags: fc.subarray(['x']) }, { noNullPrototype: true });
  const step = fc.tuple(fc.uniqueArray(row, { selector: ({ id }) => id }), fc.nat());
  const property = fc.asyncProperty(fc.array(step, { maxLength: 12, size: 'max' }), async (steps) => {
    const patcher = createPatcher();
    const editions = [undefined];
    for (const [programs, choice] of steps) {
      const held = editions[choice % editions.length];
      editions.push(await applyPatches(held, patcher(listingOf(programs), held?.edition)));
      expect(editions.at(-1).programs).toEqual(programs);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test('a list longer than a patch arrives whole', async () => {
  expect(await applyPatches(undefined, createPatcher()(numbered(1001)))).toMatchObject(numbered(1001));
});

test('patches that stop short give no edition', async () => {
  await expect(applyPatches(undefined, [{ rows: [{ id: 'a' }] }])).rejects.toMatchObject({ code: 'disconnected' });
});

test('a favorite sends its own row and no other', async () => {
  const host = catalogHost();
  await bindCheckout(host, Object.fromEntries([...'abcd'].map((name) => [`${name}.yaml`, workflow(name)])));
  const held = await applyPatches(undefined, host.catalog.patches({}));
  const since = held.edition;
  expect((await applyPatches(held, host.catalog.patches({ since, refresh: true }))).programs).toBe(held.programs);

  await host.catalog.favorite({ name: 'c', favorite: true });
  const { value } = await host.catalog.patches({ since }).next();
  expect(value.rows).toEqual([[0, 2], { ...held.programs[2], favorite: true }, [3, 4]]);
});
