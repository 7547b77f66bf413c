import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { colossus } from '#test/programs';
import { runOf } from '#test/runs';

test('a draft outlasts the host, with its exact values, until it is dropped', async () => {
  const first = testHost();
  const value = { text: 'línea 1\r\n2', count: 2n ** 64n };
  await first.drafts.keep({ key: 'profile:a', value });
  await first.close();

  const { drafts } = testHost({ home: first.home });
  expect(await drafts.read({ key: 'profile:a' })).toEqual(value);
  await drafts.keep({ key: 'profile:a', value: null });
  expect(await drafts.read({ key: 'profile:a' })).toBeNull();
});

test('a key is not kept, nor the part of it that was typed before', async () => {
  const secret = 'sk-test-0123456789abcdefghij';
  const { drafts } = testHost({ env: { OPENAI_API_KEY: secret } });
  expect(await drafts.keep({ key: 'a', value: secret.slice(0, -1) })).toBe(true);
  expect(await drafts.keep({ key: 'a', value: secret })).toBe(false);
  expect(await drafts.read({ key: 'a' })).toBeNull();
});

test("a run's draft goes with the run, even one that arrives late", async () => {
  const host = testHost();
  const { id } = await runOf(host, colossus('greet', [{ id: 'say', type: 'emit', value: 'hello' }]));
  const key = `run:${id}:answer`;
  await host.drafts.keep({ key, value: 'yes' });
  expect(await host.drafts.read({ key })).toBe('yes');
  await host.runs.remove({ ids: [id] });
  expect(await host.drafts.read({ key })).toBeNull();
  await host.drafts.keep({ key, value: 'yes, please' });
  expect(await host.drafts.read({ key })).toBeNull();
});
