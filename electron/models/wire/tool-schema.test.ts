import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaIssues } from '#shared/schema';
import { plainParameters } from './tool-schema';

const key = fc.constantFrom('a', 'b', 'c');
const leaf = fc.constantFrom(
  { type: 'string' },
  { type: 'integer' },
  { type: 'array' },
  { const: 1 },
  { $ref: '#/$defs/word' },
  true,
);
const { form } = fc.letrec((tie) => {
  const forms = fc.array(tie('form'), { minLength: 1, maxLength: 3 });
  const plain = { properties: fc.dictionary(key, leaf), required: fc.uniqueArray(key, { maxLength: 1 }) };
  const object = (members) => fc.record(members, { requiredKeys: [] });
  return {
    form: fc.oneof({ maxDepth: 2 }, object(plain), object({ ...plain, anyOf: forms, oneOf: forms, allOf: forms })),
  };
});

test('the plain form has one level, and allows every call that names only what its own form describes', () => {
  const property = fc.property(form, fc.dictionary(key, fc.constantFrom('x', 1, [])), (given, args) => {
    const schema = { ...given, $defs: { word: { type: 'string' } } };
    const plain = plainParameters(schema);
    expect(Object.keys(plain).filter((name) => /Of$|^\$/.test(name))).toEqual([]);
    expect(JSON.stringify(plain)).not.toContain('$ref');
    if (schemaIssues(schema, args).length > 0) return;
    expect(schemaIssues({ required: plain.required ?? [] }, args)).toEqual([]);
    if (!/anyOf|oneOf/.test(JSON.stringify(schema))) expect(schemaIssues(plain, args)).toEqual([]);
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

test('alternatives become one object, and are told in words', () => {
  const text = { type: 'string' };
  const oneOf = [
    { properties: { kind: { const: 'file' }, path: text }, required: ['kind', 'path'] },
    { properties: { kind: { const: 'url' }, url: text }, required: ['kind'] },
  ];
  expect(plainParameters({ description: 'A source.', oneOf })).toEqual({
    type: 'object',
    description:
      'A source. The arguments take one of these forms: {kind = "file", path} or {kind = "url", url (optional)}.',
    properties: { kind: { anyOf: [{ const: 'file' }, { const: 'url' }] }, path: text, url: text },
    required: ['kind'],
  });
});

test('a parameter or a default that is named like a keyword is left alone', () => {
  const schema = { type: 'object', properties: { $ref: { type: 'string' }, items: { default: { $ref: '#' } } } };
  expect(plainParameters(schema)).toEqual(schema);
});

test('references that multiply are not followed for ever', () => {
  const next = (level) => ({ $ref: `#/$defs/${level + 1}` });
  const levels = Array.from({ length: 40 }, (_, level) => [level, { properties: { a: next(level), b: next(level) } }]);
  expect(JSON.stringify(plainParameters({ ...next(-1), $defs: Object.fromEntries(levels) })).length).toBeLessThan(
    50_000,
  );
});
