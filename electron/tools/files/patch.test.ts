import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFailure } from '#shared/failure';
import { maskOf } from '../secrets/mask';
import { parseFilePatches } from './patch';
import { replaceText, withEnding } from './text-edits';

const options = { seed: 7, numRuns: 300 };
const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '-', '\n', '日') });

test('the diff of two texts turns one into the other', async () => {
  const property = fc.asyncProperty(text, text, async (before, after) => {
    const [file] = await parseFilePatches(createTwoFilesPatch('a/f', 'b/f', before, after));
    expect(file.apply(before)).toBe(after);
  });
  await fc.assert(property, options);
});

test('any patch block either applies or fails in a foreseen way', async () => {
  const line = fc.constantFrom(
    '*** Add File: f',
    '*** Update File: f',
    '*** End of File',
    '@@',
    '@@ a',
    '+a',
    '-a',
    ' b',
    '',
    '?',
  );
  const property = fc.asyncProperty(fc.array(line), text, async (lines, before) => {
    const result = await parseFilePatches(['*** Begin Patch', ...lines, '*** End Patch'].join('\n'))
      .then(([file]) => file.apply(before))
      .catch((error) => error);
    expect(isFailure(result) || !result.includes('undefined')).toBe(true);
  });
  await fc.assert(property, options);
});

test('an edit does to a CRLF file what it does to a clean one', () => {
  const property = fc.property(text, text.filter(Boolean), text, (rest, old_string, new_string) => {
    const clean = `${rest}\n${old_string}`;
    const edited = replaceText(
      'f',
      withEnding(clean, '\r\n'),
      { old_string, new_string, replace_all: true },
      maskOf([]),
    );
    expect(edited).toBe(withEnding(clean.replaceAll(old_string, new_string), '\r\n'));
  });
  fc.assert(property, options);
});
