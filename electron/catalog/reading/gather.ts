import type {
  Diagnostic,
  FileFinder,
  FileLayout,
  Format,
  Position,
  ProgramSource,
  TakenFile,
} from '#shared/formats/format';
import { climbOf, joinPaths, keyOf, partsOf, placeOf, waysUp } from '#shared/formats/source-paths';
import { LIMITS } from '#shared/limits';
import { isRecordingOf } from '#shared/recordings/names';
import { fileText } from './file-text';
import { belongsTo, fileError, limitRefusal } from './list-files';

/** The files around a program, on disk or in memory, by their keys. */
export interface Shelf {
  /** The path from the top of the source to the program's folder. */
  folder?: string;
  /** The names of files in the program's own folder, among which are all its recordings. */
  beside: string[];
  /** Gives the error where there is something that cannot be used. */
  find(key: string): Promise<{ size: number; read(): Uint8Array | Diagnostic } | undefined>;
  /** The key of a file that differs from this one only in letter case. */
  respell?(key: string): string | undefined;
}

export type Gathered = { source: ProgramSource; problems: Diagnostic[] };

/** A single-file program with its companions and all that they import. It stops at the first limit that it passes. */
export async function gather(layout: FileLayout, entry: string, shelf: Shelf): Promise<Gathered> {
  const folders = partsOf(shelf.folder);
  const files = new Map<string, Uint8Array>();
  const taken = new Map<string, TakenFile>();
  const problems = new Map<string, Diagnostic>();
  let [bytes, climbed] = [0, 0];
  let refusal: Diagnostic | undefined;

  const keyFor = (path: string): string => keyOf(shelf, placeOf(shelf, path));
  const isInside = (path: string): boolean => climbOf(path) <= folders.length;

  function report(problem: Diagnostic, importedAt?: () => Position): undefined {
    const placed = { ...problem, ...importedAt?.() };
    const place = `${placed.file}:${placed.line}:${placed.column}`;
    if (!problems.has(place)) problems.set(place, placed);
  }

  function keep(key: string, content: Uint8Array): TakenFile {
    // A text past the limit is refused by its format, and parsing it here would only hold everything up.
    const file = { key, text: (content.length <= LIMITS.sourceBytes && fileText(content)) || '' };
    files.set(key, content);
    taken.set(key, file);
    return file;
  }

  const take: FileFinder['take'] = async (paths, importedAt) => {
    for (const path of paths.filter(isInside)) {
      const key = keyFor(path);
      if (refusal || !belongsTo(layout, entry, key)) continue;
      if (!taken.has(key)) {
        const found = await shelf.find(key);
        if (!found) continue;
        bytes += found.size;
        refusal = limitRefusal(entry, files.size + 1, bytes);
        if (refusal) continue;
        const content = found.read();
        if ('code' in content) return report(content, importedAt);
        keep(key, content);
      }
      climbed = Math.max(climbed, climbOf(path));
      return taken.get(key);
    }
    const reason = importedAt && whyMissing(paths);
    return reason && report(fileError(entry, ...reason), importedAt);
  };

  /** A file that simply is not there is left to its format to report. */
  function whyMissing(paths: string[]): [code: string, message: string] | undefined {
    if (paths.some((path) => path.includes('\\'))) {
      return ['unsafe_path', 'This import has a backslash, which works only on Windows. Write / instead.'];
    }
    if (!paths.some(isInside)) {
      const top = folders.length === 0 ? "the program's own folder" : '../'.repeat(folders.length);
      return ['outside_source', `This import leaves the source, which ends at ${top}. Move the file into it.`];
    }
    const keys = paths.filter(isInside).map(keyFor);
    if (!keys.some((key) => belongsTo(layout, entry, key))) {
      const message = 'This import leads into a folder that is never part of a program, such as node_modules.';
      return ['outside_source', `${message} Import a package by its name.`];
    }
    const [spelled] = keys.flatMap((key) => shelf.respell?.(key) ?? []);
    return spelled ? ['wrong_case', `The file is spelled ${spelled}. Use the same letter case here.`] : undefined;
  }

  const recordings = shelf.beside.filter((name) => isRecordingOf(layout, entry, name)).sort();
  for (const file of [entry, ...layout.companionsOf(entry), ...recordings]) await take([file]);
  await layout.imports?.follow(entry, { upwards: waysUp(folders.length), take });
  if (refusal) return { source: { entry, files: new Map() }, problems: [refusal] };
  const source = {
    entry,
    files: new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1))),
    ...(climbed > 0 && { folder: folders.slice(-climbed).join('/') }),
  };
  return { source, problems: [...problems.values(), ...caseTwins(source)] };
}

function caseTwins({ files }: ProgramSource): Diagnostic[] {
  const byFolded = new Map([...files.keys()].map((key) => [key.toLowerCase(), key]));
  return [...files.keys()].flatMap((key) => {
    const twin = byFolded.get(key.toLowerCase());
    const message = `${key} and ${twin} would be one file on Windows and macOS. Rename one.`;
    return twin === key ? [] : fileError(key, 'wrong_case', message);
  });
}

/** What of a source in memory would have been read, had it lain on disk. */
export function gatherFrom(layout: FileLayout, { entry, files, folder }: ProgramSource): Promise<Gathered> {
  return gather(layout, entry, { folder, beside: [...files.keys()], find: async (key) => inMemory(files.get(key)) });
}

/** The program among the files of a commit. What was built there is left behind, since anyone may have edited it. */
export async function draftInTree(
  format: Format,
  entry: string,
  tree: ProgramSource['files'],
): Promise<Gathered & { format: Format }> {
  const { layout } = format;
  if (layout.kind === 'folder' || !layout.imports) return { format, source: { entry, files: tree }, problems: [] };
  const folder = joinPaths([...tree.keys()].find((place) => partsOf(place).at(-1) === entry) ?? entry, '..');
  const find: Shelf['find'] = async (key) => inMemory(tree.get(placeOf({ folder }, key)));
  const beside = [...tree.keys()].map((place) => keyOf({ folder }, place));
  return { format, ...(await gather(layout, entry, { folder, beside, find })) };
}

export const inMemory = (bytes?: Uint8Array): Awaited<ReturnType<Shelf['find']>> =>
  bytes && { size: bytes.length, read: () => bytes };
