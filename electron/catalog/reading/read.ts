import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import type { Diagnostic, Format, ProgramSource } from '#shared/formats/format';
import { createPace, type Pace } from '../../base/pace';
import { typedPath } from '../../base/paths';
import type { Formats } from '../../formats';
import { fileError, isCompanion, type ListedFiles, listProgram, mainFile } from './list-files';
import { pathIn } from './scoped-path';

/** A program's bytes, with whatever stood in the way of reading them. */
export interface Draft {
  format: Format;
  source: ProgramSource;
  problems?: Diagnostic[];
}

/** Reads the folder or file that a person named. `path` in the result is its real path. */
export async function readProgram(formats: Formats, typed: string): Promise<Draft & { path: string }> {
  const { format, path } = locateProgram(formats, typed);
  if (lstatSync(path).isSymbolicLink()) {
    const entry = basename(path);
    const problems = [linkError(mainFile(format.layout, entry), entry)];
    return { format, path, source: { entry, files: new Map() }, problems };
  }
  const pace = createPace();
  const listed = await listProgram(format, path, { companions: companionsOf(format, path), pace });
  return { ...(await readListedFiles(listed, pace)), path };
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
  throw new Failure('unknown_format', `${path} is not named like a program of any format (${known}).`);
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
    try {
      if (stats.isSymbolicLink()) problems.push(linkError(file, file));
      else if (stats.isFile()) contents.set(file, readFileSync(pathIn(base, file)));
      else problems.push(fileError(file, 'special_file', `${file} is not an ordinary file. Remove it.`));
    } catch (error) {
      problems.push(fileError(file, 'unreadable_file', `${file} cannot be read: ${messageOf(error)}`));
    }
  }
  return { format, source: { entry, files: contents }, problems };
}

function linkError(file: string, link: string): Diagnostic {
  return fileError(file, 'symlink', `${link} is a symbolic link. Put the real file or folder in its place.`);
}
