import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeText } from '#shared/text';
import { mergeFiles, mergeText } from './merge';

const texts = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '語\n', '\n', 'c') });

test('a change that one side made, or both alike, is taken whole', () => {
  const property = fc.property(texts, texts, (base, text) => {
    for (const [mine, theirs] of [
      [base, text],
      [text, base],
      [text, text],
    ]) {
      expect(mergeText({ base, mine, theirs })).toEqual({ text, isClean: true });
    }
  });
  fc.assert(property, { seed: 1 });
});

test('no line that either side wrote is lost', () => {
  const lines = (mark: string) => fc.shuffledSubarray(['a', 'b', 'c', 'd', `${mark}1`, `${mark}2`]);
  const property = fc.property(lines('base'), lines('mine'), lines('theirs'), (...sides) => {
    const [base, mine, theirs] = sides.map((side) => side.join('\n'));
    const written = sides.slice(1).flatMap((side) => side.filter((line) => line.length > 1));
    expect(mergeText({ base, mine, theirs }).text.split('\n')).toEqual(expect.arrayContaining(written));
  });
  fc.assert(property, { seed: 1 });
});

test('changes apart are joined, and changes to one line are both kept', () => {
  expect(mergeText({ base: 'a\nb\nc\nd\ne', mine: 'A\nb\nc\nd\nmine', theirs: 'a\nb\nC\nd\ntheirs' })).toEqual({
    text: 'A\nb\nC\nd\n<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> published\n',
    isClean: false,
  });
});

test('files come and go, keep my line endings, and stay where lines cannot be merged', () => {
  const files = (all) =>
    new Map(Object.entries(all).map(([file, it]) => [file, typeof it === 'string' ? encodeText(it) : it]));
  const { changed, conflicts } = mergeFiles({
    base: files({ gone: '1', edited: '1', logo: Uint8Array.of(255), crlf: 'a\nb\nc\n' }),
    mine: files({ gone: '1', edited: '2', logo: Uint8Array.of(254), crlf: '\uFEFFA\r\nb\r\nc\r\n', own: '1' }),
    theirs: files({ added: '1', logo: Uint8Array.of(253), crlf: 'a\nb\nC\n' }),
  });
  expect(changed).toEqual(files({ added: '1', gone: undefined, crlf: '\uFEFFA\r\nb\r\nC\r\n' }));
  expect(conflicts).toEqual(['edited', 'logo']);
});
