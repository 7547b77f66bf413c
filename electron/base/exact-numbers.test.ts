import fc from 'fast-check';
import { expect, test } from 'vitest';
import { disguise, lineDisguiser, reveal, revealText } from './exact-numbers';

const ID = 1234567890123456789n;

test('a value passes through JSON.stringify and JSON.parse in disguise', () => {
  const value = { id: ID, text: `${ID}`, list: [-ID, 1e20, 0.5] };
  expect(reveal(JSON.parse(JSON.stringify(disguise(value))))).toEqual(value);
});

test('a stream is the same wherever its chunks end', () => {
  const stream = `id: ${ID}\r\ndata: {"é": ${ID}, "text": " ${ID}"}\r\n\r\n[\n  1e400\n,${ID}]`;
  const bytes = Buffer.from(stream);
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const ends = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
      const disguised = lineDisguiser();
      const parts = ends.slice(1).map((end, index) => disguised(bytes.subarray(ends[index], end)));
      const text = Buffer.concat([...parts, disguised()]).toString();
      expect(text).toMatch(/^id: \d+\r\ndata: \{"é": "[^"]+", "text": " \d+"\}\r\n\r\n\[\n {2}"[^"]+"\n,"[^"]+"\]$/);
      expect(revealText(text)).toBe(stream);
    }),
    { seed: 14 },
  );
});
