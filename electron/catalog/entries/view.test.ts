import { expect, test } from 'vitest';
import { bindCheckout, catalogHost, workflow } from '#test/catalog';

test('programs are listed by name as a dictionary would, and namesakes by id', async () => {
  const host = catalogHost();
  const names = { 'a.yaml': 'pear', 'b.yaml': 'Melon', 'z/c.yaml': 'apple', 'd.yaml': 'apple' };
  await bindCheckout(host, Object.fromEntries(Object.entries(names).map(([file, name]) => [file, workflow(name)])));
  const { programs } = await host.catalog.list();
  expect(programs.map(({ id }) => id.split(':')[1])).toEqual(['d.yaml', 'z/c.yaml', 'b.yaml', 'a.yaml']);
});
