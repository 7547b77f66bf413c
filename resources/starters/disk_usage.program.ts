import { Failure, type FolderEntry, list } from 'repertoire/program';
import { count, escaped, table } from './markdown';

type Entry = FolderEntry & { path: string };

const MOST_FOLDERS = 20_000;
const MOST_ROWS = 8;

/**
 * Show what takes up the space in a folder: by subfolder, by type of file, and the largest files.
 *
 * It reads the names, sizes and dates of everything in the working folder, hidden files included. It opens no file,
 * follows no link and changes nothing. A subfolder that cannot be read is named in the result.
 *
 * A size is a file's length, with 1,000 bytes to a kB. Compressed files, hard links and files that are only in the
 * cloud may take less room on the disk. It refuses a folder with more than 20,000 subfolders.
 *
 * @tags files
 */
export default async function (): Promise<string> {
  const { files, unread } = await walk();
  const largest = files.toSorted((a, b) => b.size - a.size).slice(0, MOST_ROWS);
  const sections = [`**${inUnits(sizeOf(files))}** in ${count(files.length, 'file')}.`];
  if (unread.length > 0) sections.push(`Left out, being unreadable: ${unread.map(escaped).join(', ')}`);
  if (files.length === 0) return sections.join('\n\n');
  return [
    ...sections,
    '### By folder',
    shares('Folder', files, ({ path }) => /^[^/]+\//.exec(path)?.[0] ?? 'Loose files'),
    '### By type',
    shares('Type', files, ({ name }) => /(?<=.)\.[^.]+$/.exec(name)?.[0].toLowerCase() ?? 'No extension'),
    '### Largest files',
    table(
      { File: 'left', Size: 'right', Changed: 'right' },
      largest.map(({ path, size, modified }) => [
        escaped(path),
        inUnits(size),
        modified.toLocaleDateString('en', { dateStyle: 'medium' }),
      ]),
    ),
  ].join('\n\n');
}

/** Reads the folders of each level at the same time. */
async function walk(): Promise<{ files: Entry[]; unread: string[] }> {
  const unread: string[] = [];
  const orNothing = ({ path }: Entry): Promise<Entry[]> =>
    entriesOf(path).catch(() => {
      unread.push(path);
      return [];
    });

  let files: Entry[] = [];
  let folderCount = 0;
  let level = await entriesOf('.');
  while (level.length > 0) {
    files = files.concat(level.filter(({ kind }) => kind === 'file'));
    const folders = level.filter(({ kind }) => kind === 'directory');
    folderCount += folders.length;
    if (folderCount > MOST_FOLDERS) {
      throw new Failure(
        'too_large',
        `There are more than ${count(MOST_FOLDERS, 'subfolder')}. Choose a smaller folder.`,
      );
    }
    level = (await Promise.all(folders.map(orNothing))).flat();
  }
  return { files, unread: unread.sort() };
}

async function entriesOf(folder: string): Promise<Entry[]> {
  const entries = await list(folder, { showHidden: true });
  return entries.map((entry) => ({ ...entry, path: folder === '.' ? entry.name : `${folder}/${entry.name}` }));
}

/** The largest groups, and then the rest as one, so that the rows add up to the whole. */
function shares(heading: string, files: Entry[], groupOf: (file: Entry) => string): string {
  const groups = [...Map.groupBy(files, groupOf)]
    .map(([name, members]) => ({ name, members, size: sizeOf(members) }))
    .sort((a, b) => b.size - a.size);
  if (groups.length > MOST_ROWS) {
    const rest = groups.splice(MOST_ROWS - 1);
    const members = rest.flatMap((group) => group.members);
    groups.push({ name: count(rest.length, 'other'), members, size: sizeOf(members) });
  }
  const total = sizeOf(files) || 1;
  return table(
    { [heading]: 'left', Size: 'right', Share: 'right', Files: 'right' },
    groups.map(({ name, members, size }) => [
      escaped(name),
      inUnits(size),
      `${Math.round((100 * size) / total)}%`,
      members.length.toLocaleString('en'),
    ]),
  );
}

const sizeOf = (files: Entry[]): number => files.reduce((sum, { size }) => sum + size, 0);

function inUnits(size: number, [unit, ...larger]: string[] = ['B', 'kB', 'MB', 'GB', 'TB']): string {
  const rounded = Number(size.toPrecision(3));
  return rounded >= 1000 && larger.length > 0 ? inUnits(size / 1000, larger) : `${rounded} ${unit}`;
}
