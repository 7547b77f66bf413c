import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Json, type JsonObject, stringifyJson } from '../json';
import { schemaIssues } from '../schema';
import { mendToolCalls, mendValue } from './arguments';

const [BOOLEAN, INTEGER, NUMBER, STRING, NULL] = ['boolean', 'integer', 'number', 'string', 'null'].map((type) => ({
  type,
}));
const listOf = (items: Json) => ({ type: 'array', items });
const objectOf = (properties: JsonObject, required: string[] = []) => ({ type: 'object', properties, required });
const kind = (name: string, size: Json) => objectOf({ kind: { const: name }, size }, ['kind']);

test.each<[Json, Json, Json]>([
  ['true', BOOLEAN, true],
  ['False', BOOLEAN, false],
  ['5', INTEGER, 5],
  ['-2.5', NUMBER, -2.5],
  ['9007199254740993', INTEGER, 9007199254740993n],
  ['2', { enum: [1, 2] }, 2],
  ['5', { anyOf: [INTEGER, NULL] }, 5],
  ['None', { type: ['integer', 'null'] }, null],
  ['["a", "b"]', listOf(STRING), ['a', 'b']],
  ['src/a.txt', listOf(STRING), ['src/a.txt']],
  ['{"n": 1}', listOf(objectOf({ n: INTEGER })), [{ n: 1 }]],
  ['5', listOf(STRING), ['5']],
  ['5', listOf(INTEGER), [5]],
  ['5', { anyOf: [listOf(INTEGER), NULL] }, [5]],
  [{ n: '1' }, listOf(objectOf({ n: INTEGER })), [{ n: 1 }]],
  [['1', '2'], { type: 'array', prefixItems: [STRING, INTEGER] }, ['1', 2]],
  ['{"id": 12345678901234567890, "on": "true"}', objectOf({ on: BOOLEAN }), { id: 12345678901234567890n, on: true }],
  [{ a: null, b: 'null', c: null }, objectOf({ a: STRING, b: INTEGER, c: { type: ['string', 'null'] } }), { c: null }],
  [{ a: '1' }, { additionalProperties: INTEGER }, { a: 1 }],
  [{ a: '1', b: 'x' }, objectOf({ a: INTEGER, b: INTEGER }), { a: 1, b: 'x' }],
  [{ a: '1', b: '2' }, { properties: { a: INTEGER, b: { $ref: '#/properties/a' } } }, { a: 1, b: 2 }],
  [{ next: { n: '1' } }, objectOf({ n: INTEGER, next: { anyOf: [{ $ref: '#' }, NULL] } }), { next: { n: 1 } }],
  [
    { kind: 'b', size: '1' },
    { oneOf: [{ $ref: '#/$defs/a' }, kind('b', INTEGER)], $defs: { a: kind('a', listOf(STRING)) } },
    { kind: 'b', size: 1 },
  ],
])('%o is read by %j', (written, schema, meant) => {
  expect(mendValue(written, schema)).toEqual(meant);
});

test.each<[Json, Json]>([
  ['true', STRING],
  ['{"a": 1}', STRING],
  ['5', { type: ['integer', 'string'] }],
  ['5', { anyOf: [INTEGER, { type: 'string', enum: ['all'] }] }],
  ['5', {}],
  [1.1, STRING],
  [1, BOOLEAN],
  ['yes', BOOLEAN],
  ['1.5', INTEGER],
  ['007', INTEGER],
  ['1,000', INTEGER],
  ['', INTEGER],
  ['0.12345678901234567890123', NUMBER],
  ['1e999', NUMBER],
  ['', listOf(STRING)],
  ["['a', 'b']", listOf(STRING)],
  ...['a, b', 'a,b', 'a\nb', 'ls -l', '"a"', '甲、乙'].map((text): [Json, Json] => [text, listOf(STRING)]),
  ['{"a":1}', listOf({})],
  [{}, listOf(objectOf({ n: INTEGER }))],
  [null, listOf({})],
  ['a', listOf(listOf(STRING))],
  [[1], INTEGER],
  [{ a: null }, objectOf({ a: STRING }, ['a'])],
  [{ a: 'null', b: 'x' }, objectOf({ a: STRING, b: INTEGER })],
  [{ size: '1' }, { anyOf: [objectOf({ size: INTEGER }), objectOf({ size: listOf(STRING) })] }],
  ['5', { $ref: '#' }],
  [{ a: '5' }, objectOf({ a: { $ref: 'elsewhere.json' } })],
])('%o stays as it is under %j', (written, schema) => {
  expect(mendValue(written, schema)).toEqual(written);
});

test.each<[Json, Json]>([
  ['', {}],
  [' \n', {}],
  [null, {}],
  ['{"n": "5"}', { n: 5 }],
])('a call with the arguments %j is mended, and keeps what was written', (written, mended) => {
  const tools = [{ name: 'count', description: '', parameters: objectOf({ n: INTEGER }) }];
  const others = [{ n: 5 }, '{"n": ', '5'].map((args) => ({ name: 'count', arguments: args }));
  const reply = mendToolCalls({ text: '', toolCalls: [{ name: 'count', arguments: written }, ...others] }, tools);
  expect(reply.toolCalls).toEqual([{ name: 'count', arguments: mended, written }, ...others]);
});

/** A schema, a value that fits it, and that value as a careless model might write it. */
type Sample = { schema: Json; value: Json; sloppy: Json };

const quoted = (samples: fc.Arbitrary<Sample>) =>
  fc.tuple(samples, fc.boolean()).map(([it, quotes]) => (quotes ? { ...it, sloppy: stringifyJson(it.sloppy) } : it));
const plain = (schema: Json, values: fc.Arbitrary<Json>) => values.map((value) => ({ schema, value, sloppy: value }));
const TEXTS = fc.oneof(fc.string(), fc.json({ maxDepth: 1 }));

const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
  sample: fc.oneof(
    { maxDepth: 3 },
    plain(STRING, TEXTS),
    quoted(plain(BOOLEAN, fc.boolean())),
    quoted(plain(INTEGER, fc.oneof(fc.integer(), fc.bigInt(2n ** 53n, 2n ** 90n)))),
    quoted(plain(NUMBER, fc.double({ min: 1e-9, max: 1e30, noNaN: true }))),
    quoted(
      fc.tuple(tie('sample'), fc.nat(2)).map(([{ schema, value, sloppy }, length]) => ({
        schema: listOf(schema),
        value: Array(length).fill(value),
        sloppy: Array(length).fill(sloppy),
      })),
    ),
    quoted(
      fc.tuple(tie('sample'), tie('sample'), fc.boolean()).map(([a, b, isNull]) => ({
        schema: objectOf({ a: a.schema, b: { anyOf: [b.schema, NULL] }, absent: a.schema }, ['a']),
        value: { a: a.value, b: b.value },
        sloppy: { a: a.sloppy, b: b.sloppy, ...(isNull && { absent: null }) },
      })),
    ),
  ),
}));

test('a sloppy value is read as exactly what was meant, and a valid one never changes', () => {
  const property = fc.property(sample, ({ schema, value, sloppy }) => {
    expect(schemaIssues(schema, value)).toEqual([]);
    expect(mendValue(value, schema)).toBe(value);
    expect(mendValue(sloppy, schema)).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('whatever is written, under whatever schema, mending it again changes nothing', () => {
  const schemas = fc.oneof(
    sample.map(({ schema }) => schema),
    fc.jsonValue() as fc.Arbitrary<Json>,
  );
  const values = fc.oneof(
    sample.map(({ sloppy }) => sloppy),
    fc.jsonValue() as fc.Arbitrary<Json>,
  );
  const property = fc.property(values, schemas, (written, schema) => {
    const mended = mendValue(written, schema);
    expect(mendValue(mended, schema)).toEqual(mended);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
