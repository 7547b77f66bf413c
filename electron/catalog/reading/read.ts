import { lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '#shared/failure';
import type { Diagnostic, Format, ProgramSource } from '#shared/formats/format';
import { isRecordingOf } from '#shared/recordings/names';
import { encodeText } from '#shared/text';
import { createPace, type Pace } from '../../base/pace';
import { typedPath } from '../../base/paths';
import type { Formats } from '../../formats';
import { diskShelf } from './disk-shelf';
import { gather } from './gather';
import { isCompanion, type ListedFiles, linkError, listProgram, mainFile, readFile } from './list-files';
import { bareRoot, type Places, rootOf } from './roots';

/** A program's bytes, with whatever stood in the way of reading them. */
export interface Draft {
  format: Format;
  source: ProgramSource;
  problems?: Diagnostic[];
}

/** `path` is its real path. */
export type LocatedDraft = Draft & { path: string };

/** `unsaved` stands in for the files of the same keys, and what it imports is read too. */
export type ProgramReader = (typed: string, unsaved?: Record<string, string>) => Promise<LocatedDraft>;

/** Reads programs as parts of this data folder's sources. */
export const readerOf =
  (deps: Places & { formats: Formats }): ProgramReader =>
  (typed, unsaved) =>
    readProgram(deps.formats, typed, { unsaved, findRoot: (folder) => rootOf(deps, folder) });

/** Reads the folder or file that a person named. */
export async function readProgram(
  formats: Formats,
  typed: string,
  options: { unsaved?: Record<string, string>; findRoot?(folder: string): string } = {},
): Promise<LocatedDraft> {
  const { format, path } = locateProgram(formats, typed);
  if (lstatSync(path).isSymbolicLink()) {
    const entry = basename(path);
    const problems = [linkError(mainFile(format.layout, entry), entry)];
    return { format, path, source: { entry, files: new Map() }, problems };
  }
  const pace = createPace();
  const unsaved = new Map(Object.entries(options.unsaved ?? {}).map(([file, text]) => [file, encodeText(text)]));
  const { layout } = format;
  const companions = companionsOf(format, path);
  if (layout.kind === 'file' && layout.imports) {
    const root = (options.findRoot ?? bareRoot)(dirname(path));
    const shelf = diskShelf(path, { root, beside: companions, pace, unsaved });
    return { format, path, ...(await gather(layout, basename(path), shelf)) };
  }
  const listed = await listProgram(format, path, { companions, pace });
  const { source, problems } = await readListedFiles(listed, pace);
  return { format, path, problems, source: { ...source, files: new Map([...source.files, ...unsaved]) } };
}

export function locateProgram(formats: Formats, typed: string): { format: Format; path: string } {
  const named = typedPath(typed);
  const stats = statSync(named, { throwIfNoEntry: false });
  if (!stats) throw new Failure('not_found', `There is no file or folder at ${named}.`);
  const [parent, name] = [realpathSync(dirname(named)), basename(named)];
  const path = join(parent, name);

  if (stats.isDirectory()) {
    const packaged = formats.all.filter(({ layout }) => layout.kind === 'folder');
    const marked = packaged.find(({ layout }) =>
      lstatSync(join(path, mainFile(layout, name)), { throwIfNoEntry: false }),
    );
    const inside = marked
      ? undefined
      : readdirSync(path).find((file) =>
          formats.all.some(({ layout }) => layout.kind === 'file' && layout.imports && layout.matches(file)),
        );
    if (inside) throw new Failure('unknown_format', `${path} is a folder. Name a program in it, such as ${inside}.`);
    // With no marker, the first such format explains what the folder lacks.
    const format = marked ?? packaged[0];
    if (format) return { format, path };
  }
  for (const format of formats.all) {
    const { layout } = format;
    if (layout.kind === 'file' && layout.matches(name)) return { format, path };
    if (layout.kind === 'folder' && layout.marker === name) return { format, path: parent };
  }
  const known = formats.all.map(({ label }) => label).join(', ');
  const isTestedBy = (entry: string): boolean =>
    formats.all.some(
      ({ layout }) =>
        layout.kind === 'file' &&
        layout.matches(entry) &&
        (layout.companionsOf(entry).includes(name) || isRecordingOf(layout, entry, name)),
    );
  const tested = readdirSync(parent).find(isTestedBy);
  const remedy = tested ? ` It holds the tests of ${tested}: name that file.` : '';
  throw new Failure('unknown_format', `${path} is not named like a program of any format (${known}).${remedy}`);
}

function companionsOf({ layout }: Format, path: string): string[] {
  if (layout.kind === 'folder') return [];
  const entry = basename(path);
  return readdirSync(dirname(path), { withFileTypes: true })
    .filter((file) => !file.isDirectory() && isCompanion(layout, entry, file.name))
    .map((file) => file.name);
}

export async function readListedFiles(
  { format, entry, base, files, refusal }: ListedFiles,
  pace: Pace,
): Promise<Draft> {
  const contents = new Map<string, Uint8Array>();
  const problems = refusal ? [refusal] : [];
  for (const [file, stats] of refusal ? [] : [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    await pace();
    const content = readFile(base, file, stats);
    if ('code' in content) problems.push(content);
    else contents.set(file, content);
  }
  return { format, source: { entry, files: contents }, problems };
}
