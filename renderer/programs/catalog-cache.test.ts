import { QueryClient } from '@tanstack/react-query';
import { describe, expect, it } from 'vitest';
import { heldCalls } from '#test/held-calls';
import { createCatalogCache } from './catalog-cache';

const catalogOf = (revision, ...programs) => ({
  revision,
  edition: `of ${revision}`,
  scanning: false,
  programs: programs.map((program) => ({
    name: 'notes',
    reference: program.name ?? 'notes',
    source: { id: 'flows' },
    usable: true,
    favorite: false,
    ...program,
  })),
});

function setUp(initial?) {
  const host = { list: heldCalls(), refresh: heldCalls(), favorite: heldCalls() };
  const queries = new QueryClient();
  async function patches({ since, refresh }) {
    const { programs, kept, ...end } = await (refresh ? host.refresh : host.list)(since);
    return [{ rows: kept ?? programs }, { end }];
  }
  const cache = createCatalogCache({ catalog: { patches, favorite: host.favorite } }, queries);
  const options = cache.query;
  if (initial) queries.setQueryData(options.queryKey, initial);
  return {
    host,
    cache,
    shown: () => queries.getQueryData(options.queryKey),
    query: () => queries.prefetchQuery({ ...options, staleTime: 0 }),
  };
}

describe('an older response never replaces a newer catalog', () => {
  it('between two refreshes', async () => {
    const { host, cache, shown } = setUp();
    cache.refresh();
    cache.refresh();
    await host.refresh.answer(1, catalogOf(3, { name: 'new' }));
    await host.refresh.answer(0, catalogOf(2, { name: 'old' }));
    expect(shown()).toEqual(catalogOf(3, { name: 'new' }));
  });

  it("between a page's query and a refresh", async () => {
    const { host, cache, shown, query } = setUp();
    query();
    cache.refresh();
    await host.refresh.answer(0, catalogOf(3));
    await host.list.answer(0, catalogOf(2));
    expect(shown().revision).toBe(3);
  });
});

it('applies changes to the edition that they were asked for, even when another has arrived since', async () => {
  const { host, cache, shown } = setUp(catalogOf(1, { name: 'a' }, { name: 'b' }));
  cache.refresh();
  cache.reload();
  await host.list.answer(0, catalogOf(2, { name: 'other' }));
  await host.refresh.answer(0, { ...catalogOf(3), kept: [[1, 2]] });
  expect(host.refresh.inputs()).toEqual(['of 1']);
  expect(shown().programs).toMatchObject([{ name: 'b' }]);
});

describe('a failed refresh', () => {
  it('keeps the last good catalog, and its error until a refresh succeeds', async () => {
    const { host, cache, shown } = setUp(catalogOf(1, {}));
    cache.refresh();
    await host.refresh.fail(0, 'disk gone');
    expect(shown()).toEqual(catalogOf(1, {}));
    expect(cache.pending.getState()).toMatchObject({ refreshing: false, refreshError: { message: 'disk gone' } });

    cache.refresh();
    await host.refresh.answer(1, catalogOf(2));
    expect(cache.pending.getState().refreshError).toBeUndefined();
  });

  it('is not reported when a later one has succeeded', async () => {
    const { host, cache } = setUp();
    cache.refresh();
    cache.refresh();
    await host.refresh.answer(1, catalogOf(2));
    await host.refresh.fail(0, 'late');
    expect(cache.pending.getState().refreshError).toBeUndefined();
  });
});

describe('Use', () => {
  it('asks nothing for a cached program', async () => {
    const { host, cache } = setUp(catalogOf(1, {}));
    await cache.requireUsable('notes');
    expect(host.refresh.inputs()).toEqual([]);
  });

  it('fetches a current catalog for one that is not cached', async () => {
    const { host, cache, shown } = setUp(catalogOf(1));
    const use = cache.requireUsable('notes');
    await host.refresh.answer(0, catalogOf(2, {}));
    await use;
    expect(shown().revision).toBe(2);
  });

  const obstacle = { code: 'revoked', message: 'It was revoked.', remedy: 'Authorize it.' };
  it.each([
    ['is gone', ({ refresh }) => refresh.answer(0, catalogOf(2)), 'notes is not in the catalog'],
    [
      'is unusable',
      ({ refresh }) => refresh.answer(0, catalogOf(2, { usable: false, obstacle })),
      'It was revoked. Authorize it.',
    ],
    ['cannot be looked up', ({ refresh }) => refresh.fail(0, 'disk gone'), 'disk gone'],
  ])('says why when the program %s', async (_, respond, message) => {
    const { host, cache } = setUp(catalogOf(1));
    await Promise.all([expect(cache.requireUsable('notes')).rejects.toThrow(message), respond(host)]);
  });

  it('is not fooled by a late response that still lists a removed program', async () => {
    const { host, cache } = setUp(catalogOf(1));
    const use = cache.requireUsable('notes');
    cache.refresh();
    await host.refresh.answer(1, catalogOf(3));
    await Promise.all([expect(use).rejects.toThrow('not in the catalog'), host.refresh.answer(0, catalogOf(2, {}))]);
  });
});

describe('favorites', () => {
  it('end in the last choice, which shows throughout', async () => {
    const { host, cache, shown } = setUp(catalogOf(1, {}));
    const chosen = () => cache.pending.getState().favorites.get('notes');
    for (const favorite of [true, false, true, false]) cache.setFavorite('notes', favorite);
    expect(host.favorite.inputs()).toHaveLength(1);

    await host.favorite.answer(0);
    await host.list.answer(0, catalogOf(2, { favorite: true }));
    expect(chosen()).toBe(false);

    await host.favorite.answer(1);
    await host.list.answer(1, catalogOf(3, { favorite: false }));
    expect(host.favorite.inputs().map(({ favorite }) => favorite)).toEqual([true, false]);
    expect([chosen(), shown().programs[0].favorite]).toEqual([undefined, false]);
  });

  it('still send the last choice after an earlier one failed', async () => {
    const { host, cache } = setUp();
    cache.setFavorite('notes', true);
    cache.setFavorite('notes', false);
    await host.favorite.fail(0, 'busy');
    expect(host.favorite.inputs().at(-1)).toEqual({ name: 'notes', favorite: false });
  });

  it('go back, with an error, when the last choice fails', async () => {
    const { host, cache } = setUp();
    await Promise.all([
      expect(cache.setFavorite('notes', true)).rejects.toThrow('busy'),
      host.favorite.fail(0, 'busy'),
    ]);
    expect(cache.pending.getState().favorites.size).toBe(0);
  });
});
