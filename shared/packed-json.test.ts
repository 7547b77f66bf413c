import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from './json';
import { packJson, piecesOf, unpackJson } from './packed-json';

function store() {
  const pieces = new Map<string, string>();
  return {
    pieces,
    pack: (value) => packJson(value, (digest, text) => void pieces.set(digest, text)),
    read: (digest) => pieces.get(digest),
    size: () => [...pieces.values()].join('').length,
  };
}

const long = fc
  .tuple(fc.string({ unit: 'binary', maxLength: 9 }), fc.nat(400))
  .map(([text, times]) => text.repeat(times));
const awkward = fc.constantFrom(`\u0001${'a'.repeat(64)}`, '\ufeff', '\ud800', '\0', 1234567890123456789n);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(long, awkward, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value')),
    fc.dictionary(long, tie('value')),
  ),
}));

test('any value comes back exactly, from no more than the pieces that it is said to need', () => {
  fc.assert(
    fc.property(value, (given) => {
      const { pack, read, pieces } = store();
      const packed = pack(given);
      const needed = piecesOf([packed], read);
      expect(stringifyJson(unpackJson(packed, (digest) => needed.get(digest)))).toBe(stringifyJson(given));
      expect(needed.size).toBe(pieces.size);
      expect(packed.length).toBeLessThan(1100);
    }),
    { seed: 14, numRuns: 150 },
  );
});

test('a small value is its own JSON text, and such text is read with no pieces', () => {
  const { pack, read, pieces } = store();
  expect(pack({ a: [1, 'b'], skipped: undefined })).toBe('{"a":[1,"b"]}');
  expect(pieces.size).toBe(0);
  const plain = JSON.stringify({ text: 'x'.repeat(5_000) });
  expect(unpackJson(plain, read)).toEqual(JSON.parse(plain));
});

test('a list that grows shares all that it had before', () => {
  const { pack, size } = store();
  const items = Array.from({ length: 200 }, (_, index) => ({ index, text: `${index} `.repeat(index % 2 ? 20 : 800) }));
  for (const length of items.keys()) pack({ messages: items.slice(0, length + 1) });
  expect(size()).toBeLessThan(1.2 * JSON.stringify(items).length);
});

test('a list of very many pieces is read back without recursion', () => {
  const { pack, read } = store();
  const items = Array.from({ length: 20_000 }, (_, index) => String(index).padEnd(1_000));
  expect(unpackJson(pack(items), read)).toEqual(items);
});
