import { expect, test } from 'vitest';
import { bindCheckout, idsOf } from '#test/catalog';
import { testHost } from '#test/host';
import { colossus } from '#test/programs';
import { step } from '#test/workflows';
import { catalogTools } from './catalog-tools';

test('the assistant is told of matches that were left out, and of a folder that was not set', async () => {
  const host = testHost();
  const programs = Array.from({ length: 12 }, (_, index) => colossus(`zebra${index}`, [step.emit('out')]));
  await bindCheckout(host, Object.assign({}, ...programs));
  await host.sources.authorize(await idsOf(host, 'zebra0'));
  const drafts = [];
  const [search, , propose] = catalogTools(host.catalog, (_name, draft) => drafts.push(draft));

  expect(await search.call({ key: '1' }, { query: 'zebra' })).toMatchObject({ matches_left_out: 2 });
  const said = await propose.call({ key: '2' }, { name: 'zebra0', values_json: '{}', working_folder: '~/a' });
  expect([said, drafts]).toEqual([expect.stringContaining('none is set'), [{ values: {} }]]);
});
