import { expect, test } from 'vitest';
import { isDiffLine } from '#shared/hunks';
import { shownRows, stretchesOf } from './rows';

test.each([
  ['total = 12;', 'total = 125;', ['total = [12];', 'total = [125];']],
  ['old name costs 12', 'new name costs 15', ['[old] name costs [12]', '[new] name costs [15]']],
  ['a 😀', 'a 😁', ['a [😀]', 'a [😁]']],
  ['one', 'two', ['one', 'two']],
  ['one\r', 'two\r', ['one', 'two']],
  ['same', 'same\r', ['same', 'same[\\x0d]']],
  ['\ufeffid,name', 'id,name', ['[\\ufeffid],name', '[id],name']],
])('%j, replaced by %j, shows what differs', (before, after, expected) => {
  const lines = shownRows(`@@ -1 +1 @@\n-${before}\n+${after}\n`).filter(isDiffLine);
  const marked = lines.map((line) =>
    stretchesOf(line)
      .map(({ from, to, differs }) => (differs ? `[${line.text.slice(from, to)}]` : line.text.slice(from, to)))
      .join(''),
  );
  expect(marked).toEqual(expected);
});

test('nothing is left out of a diff of several files, or of one that is cut short', () => {
  const rows = ['+++ b/a\u202e', '@@ -0,0 +1 @@', '+a', 'b.png is binary.', '@@ -1,9 +1,9 @@', '-c', '… and more'];
  const shown = shownRows(rows.join('\n')).map((row) => (isDiffLine(row) ? row.mark + row.text : row));
  expect(shown).toEqual(['+++ b/a\\u202e', ...rows.slice(1)]);
});
