import { Failure, type FolderEntry } from 'repertoire/program';
import { expect, mock, test } from 'repertoire/test';
import diskUsage from './disk_usage.program';

const modified = new Date('2029-03-14T12:00:00Z');
const file = (name: string, size: number): FolderEntry => ({ name, kind: 'file', size, modified });
const folder = (name: string): FolderEntry => ({ name, kind: 'directory', size: 4096, modified });

function holding(folders: Record<string, FolderEntry[]>): void {
  mock.list((path = '.') => {
    const entries = folders[path];
    if (!entries) throw new Failure('permission_denied', `${path} cannot be read.`);
    return entries;
  });
}

test('adds up subfolders and types, largest first', async () => {
  holding({
    '.': [file('notes.txt', 500_000), folder('Trips')],
    Trips: [file('a.JPG', 1_000_000), folder('Oslo')],
    'Trips/Oslo': [file('b.jpg', 3_500_000)],
  });
  const report = await diskUsage();
  expect(report).toContain('**5 MB** in 3 files.');
  expect(report).toContain('| Trips/ | 4.5 MB | 90% | 2 |\n| Loose files | 500 kB | 10% | 1 |');
  expect(report).toContain('| .jpg | 4.5 MB | 90% | 2 |');
  expect(report).toContain('| Trips/Oslo/b.jpg | 3.5 MB | Mar 14, 2029 |\n| Trips/a.JPG');
});

test('gathers what does not fit in the last row', async () => {
  holding({ '.': Array.from({ length: 10 }, (_, index) => file(`part.${index}`, 10)) });
  expect(await diskUsage()).toContain('| .6 | 10 B | 10% | 1 |\n| 3 others | 30 B | 30% | 3 |');
});

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [999_600, '1 MB'],
  [1_234_000_000, '1.23 GB'],
])('writes %d bytes as %s', async (size, written) => {
  holding({ '.': [file('a', size)] });
  expect(await diskUsage()).toContain(`**${written}** in 1 file.`);
});

test('follows no link, and names a folder that it cannot read', async () => {
  holding({ '.': [{ ...file('link', 9), kind: 'symlink' }, folder('private')] });
  expect(await diskUsage()).toBe('**0 B** in 0 files.\n\nLeft out, being unreadable: private');
});

test('refuses too many subfolders before it reads them', async () => {
  const listed = mock.list(Array.from({ length: 20_001 }, (_, index) => folder(`${index}`)));
  await expect(diskUsage()).rejects.toThrow('more than 20,000 subfolders');
  expect(listed).toHaveBeenCalledOnce();
});
