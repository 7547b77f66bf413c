import { expect, test } from 'vitest';
import { shownHunks } from './hunks';

test.each([
  ['total = 12;', 'total = 125;', ['total = [12];', 'total = [125];']],
  ['a 😀', 'a 😁', ['a [😀]', 'a [😁]']],
  ['one', 'two', ['one', 'two']],
  ['one\r', 'two\r', ['one', 'two']],
  ['same', 'same\r', ['same[]', 'same[\\x0d]']],
  ['\ufeffid,name', 'id,name', ['[\\ufeffid],name', '[id],name']],
])('%j, replaced by %j, shows what differs', (before, after, expected) => {
  const lines = shownHunks(`@@ -1 +1 @@\n-${before}\n+${after}\n`)[0]?.lines ?? [];
  const marked = lines.map(({ text, emphasis }) =>
    emphasis ? `${text.slice(0, emphasis[0])}[${text.slice(...emphasis)}]${text.slice(emphasis[1])}` : text,
  );
  expect(marked).toEqual(expected);
});
