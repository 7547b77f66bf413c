import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isDiffLine, parseDiff } from './hunks';

const line = fc.constantFrom('a', 'b', '', '-- a/file', '++ b/file', '@@ -1 +1 @@', '\\ x', 'a\r');
const text = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join('\n'));

test('each line of a diff has its text and its numbers, whatever it looks like', () => {
  const property = fc.property(text, text, (before, after) => {
    const patch = createTwoFilesPatch('a/file', 'b/file', before, after, undefined, undefined, { context: 1 });
    const lines = parseDiff(patch).filter(isDiffLine);
    expect(parseDiff(patch + patch).filter(isDiffLine)).toEqual([...lines, ...lines]);
    const [old, next] = [before, after].map((side) => side.match(/[^\n]*\n|[^\n]+/g) ?? []) as [string[], string[]];
    for (const each of lines) {
      const whole = each.text + (each.lacksNewline ? '' : '\n');
      if (each.mark !== '+') expect(old[Number(each.old) - 1]).toBe(whole);
      if (each.mark !== '-') expect(next[Number(each.new) - 1]).toBe(whole);
    }
    const kept = (side: string[], key: 'old' | 'new') =>
      side.filter((_, at) => !lines.some((each) => each[key] === at + 1));
    expect(kept(old, 'old')).toEqual(kept(next, 'new'));
  });
  fc.assert(property, { seed: 1 });
});
