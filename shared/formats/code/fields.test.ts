import { expect, test } from 'vitest';
import { definitionOf } from '#test/typescript-reading';
import { adaptInput } from './definition';
import { revive } from './revive';

const BIG = 2n ** 63n;

/** What a program whose input has this type is called with. */
async function received(type, input) {
  const definition = await definitionOf(
    `interface Tree { id: bigint; kids?: Tree[] }\nexport default (input: ${type}) => 1;`,
  );
  return revive(adaptInput(input, definition), definition.description.inputSchema);
}

const DELIVERY = {
  body: { action: 'opened', sender: {} },
  delivery_id: 'a',
  headers: {},
  timestamp: '2030-01-02T00:00:00Z',
};

test.each([
  ['{ a?: string }', null, {}],
  ['{ repo: string; limit?: number }', 'acme/site', { repo: 'acme/site' }],
  ['{ repo: string; limit?: number }', { task: 'acme/site', limit: 2 }, { repo: 'acme/site', limit: 2 }],
  ['{ repo: string; limit: number }', { task: '{"repo": "a", "limit": 2}' }, { repo: 'a', limit: 2 }],
  ['{ text: string }', { task: '{"a": 1}' }, { text: '{"a": 1}' }],
  ['{ task: string; a?: 1 }', { task: '{"a": 1}' }, { task: '{"a": 1}' }],
  ['{ ids: number[] }', [1, 2], { ids: [1, 2] }],
  ['{ a: 1 }', { a: 1, results: { first: 1 } }, { a: 1 }],
  ['{ results: { first: 1 } }', { results: { first: 1, second: 2 } }, { results: { first: 1 } }],
  [
    '{ body: { action: string }; timestamp: Date }',
    DELIVERY,
    { body: { action: 'opened' }, timestamp: new Date('2030-01-02') },
  ],
  ['{ body: unknown }', DELIVERY, { body: DELIVERY.body }],
  ['{}', { subscription_id: 'a', idempotency_key: 'b', event: {} }, {}],
  [
    '{ a: Date[] }',
    { a: ['2030-01-02', '2030-01-02 01:00:00+01', '2030-01-02t01:30:00+0130'] },
    { a: Array(3).fill(new Date('2030-01-02')) },
  ],
  ['{ a: Date | null; b: string | Date }', { a: null, b: '2030-01-02' }, { a: null, b: '2030-01-02' }],
  [
    '{ a: [bigint, number]; b: Record<string, bigint> }',
    { a: [1, 1e300], b: { c: BIG } },
    { a: [1n, 1e300], b: { c: BIG } },
  ],
  ['{ a: (number | bigint)[]; b: unknown }', { a: [1, BIG], b: [BIG] }, { a: [1, BIG], b: [BIG] }],
  ["{ a: { k: 'n'; v: number } | { k: 'b'; v: bigint } }", { a: { k: 'b', v: 1 } }, { a: { k: 'b', v: 1n } }],
  ['Tree', { id: 1, kids: [{ id: 2, kids: [{ id: 3 }] }] }, { id: 1n, kids: [{ id: 2n, kids: [{ id: 3n }] }] }],
])('%s takes %o', async (type, input, expected) => {
  expect(await received(type, input)).toEqual(expected);
});

test.each([
  ['{ limit?: number }', { limt: 1 }, 'limt: This is not allowed here. Did you mean "limit"?'],
  ['{ a: { depth?: number }[] }', { a: [{ deph: 1 }] }, 'a.0.deph: This is not allowed here. Did you mean "depth"?'],
  ["{ a: { k: 'x'; size?: 1 } | { k: 'y' } }", { a: { k: 'x', sise: 1 } }, 'Did you mean "size"?'],
  [
    '{ a: string; b: string }',
    { task: 'Go' },
    'task: This is not allowed here. The fields are a, b. a: This is required.',
  ],
  ['{ a: string }', { task: 'Go', a: 'b' }, 'task: This is not allowed here.'],
  ['{ result?: {} }', { results: {} }, 'Did you mean "result"?'],
  ['{}', { constructor: 1 }, 'There are no fields.'],
  ['{ n: number }', { n: BIG }, 'n: This integer is too large.'],
  ['{ a: { n: number | string | null }[] }', { a: [{ n: -BIG }] }, 'a.0.n: This integer is too large.'],
  ['{ a: Date }', { a: 'next week' }, 'a: Write a date such as'],
  ['{ a: Date }', { a: 'March 4' }, 'a: Write a date such as'],
  ['{ a: Date }', { a: '2030-02-30' }, 'a: Write a date such as'],
  ['{ a: Date }', { a: '2030-01-02T09:00:00' }, 'a: Write a date such as'],
])('%s refuses %o', async (type, input, words) => {
  await expect(received(type, input)).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(words),
  });
});
