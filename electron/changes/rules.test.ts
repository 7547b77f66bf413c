import { mkdirSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { apartFromWrites } from './attribution';
import { CHANGES_FOLDER } from './copies';
import { trustedStamp } from './image';
import { latenessAfter } from './marks';

test('a file that changed within a tick of being read is read again, however coarse the clock', () => {
  const isTrusted = (changed: number, readAt: number) =>
    trustedStamp({ ctimeMs: changed, mtimeMs: changed, size: 1, ino: 1 } as Stats, readAt) !== undefined;
  expect([isTrusted(10_000.5, 10_004), isTrusted(10_000.5, 10_100)]).toEqual([false, true]);
  expect([isTrusted(10_000, 11_900), isTrusted(10_000, 12_100)]).toEqual([false, true]);
});

test('the longer after a kill a change came, the less it counts as the work of the command', () => {
  const home = tempFolder();
  const mark = join(home, CHANGES_FOLDER, 'at-work', 'mark');
  mkdirSync(join(mark, '..'), { recursive: true });
  writeFileSync(mark, '');
  const lateness = latenessAfter(home, 'mark');
  const verdicts = [-1, 1_000, 10_000].map((ms) => lateness(statSync(mark).mtimeMs + ms));
  expect(verdicts).toEqual(['in_time', 'doubtful', 'too_late']);
});

// Each letter is a state, and "?" that of a write which is under way.
test.each([
  ['no write', 'ab', [], ['ab']],
  ['only a write', 'ab', ['ab'], []],
  ['work before, between and after writes', 'af', ['bc', 'de'], ['ab', 'cd', 'ef']],
  ['a write that the first look had seen', 'bc', ['ab'], ['bc']],
  ['a write that the second look missed', 'ab', ['bc'], ['ab']],
  ['a write that is under way', 'ac', ['b?'], ['ab']],
  ['writes that go back and forth', 'ab', ['ab', 'bc', 'cb'], []],
])("a command's part of a difference, with %s", (_, difference, writes, parts) => {
  const link = (target = '') => ({ kind: 'link' as const, target });
  const found = apartFromWrites(
    { before: link(difference[0]), after: link(difference[1]) },
    writes.map(([before, after], id) => ({ id, before: link(before), after: after === '?' ? undefined : link(after) })),
  );
  expect(found).toMatchObject(parts.map(([before, after]) => ({ before: link(before), after: link(after) })));
});
