import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf } from '#shared/failure';
import type { Diagnostic, FileLayout, Format, ImportRules, Layout } from '#shared/formats/format';
import { isBuiltFile } from '#shared/formats/source-paths';
import { inMiB, LIMITS } from '#shared/limits';
import { isRecordingOf } from '#shared/recordings/names';
import type { Pace } from '../../base/pace';
import { isScopedPath, pathIn } from './scoped-path';

/** A program's files as the disk reports them, before any is read. */
export interface ListedFiles {
  format: Format;
  entry: string;
  /** The folder that the keys of `files` are relative to. */
  base: string;
  files: Map<string, Stats>;
  /** What keeps it from being read at all. */
  refusal?: Diagnostic;
}

/** Lets the caller watch a folder before it is read, so that no change falls between the two. */
export type FolderVisitor = (folder: string) => void;

export function fileError(file: string, code: string, message: string): Diagnostic {
  return { severity: 'error', file, line: 1, column: 1, code, message };
}

export function linkError(file: string, link: string): Diagnostic {
  return fileError(file, 'symlink', `${link} is a symbolic link. Put the real file or folder in its place.`);
}

/** Its bytes, or why they cannot be had. */
export function readFile(base: string, file: string, stats: Stats): Uint8Array | Diagnostic {
  if (stats.isSymbolicLink()) return linkError(file, file);
  if (!stats.isFile()) return fileError(file, 'special_file', `${file} is not an ordinary file. Remove it.`);
  try {
    return readFileSync(pathIn(base, file));
  } catch (error) {
    return fileError(file, 'unreadable_file', `${file} cannot be read: ${messageOf(error)}`);
  }
}

/** The marker of a folder, or the single file itself. */
export const mainFile = (layout: Layout, entry: string): string => (layout.kind === 'folder' ? layout.marker : entry);

export const importRules = (layout: Layout): ImportRules | undefined =>
  layout.kind === 'file' ? layout.imports : undefined;

export const isCompanion = (layout: FileLayout, entry: string, fileName: string): boolean =>
  fileName !== entry &&
  (layout.companionsOf(entry).includes(fileName) ||
    Boolean(layout.isShared?.(fileName)) ||
    isRecordingOf(layout, entry, fileName));

/** Whether it is a plain relative path, after any `../` at its start. */
export const isPlainKey = (key: string): boolean => isScopedPath(key.replace(/^(\.\.\/)+/, ''));

/** Whether a file at this relative path is part of the program, or would be. */
export function belongsTo(layout: Layout, entry: string, path: string): boolean {
  if (importRules(layout)?.accepts(path)) return isPlainKey(path) && !isBuiltFile(path);
  if (layout.kind === 'file') return path === entry || (!path.includes('/') && isCompanion(layout, entry, path));
  return !path.split('/').some((_, index, parts) => layout.ignores(parts.slice(0, index + 1).join('/')));
}

export function limitRefusal(file: string, count: number, bytes: number): Diagnostic | undefined {
  const limit =
    (count > LIMITS.packageFiles && `${LIMITS.packageFiles.toLocaleString('en')} files`) ||
    (bytes > LIMITS.packageBytes && inMiB(LIMITS.packageBytes));
  if (!limit) return undefined;
  return fileError(file, 'package_too_large', `The program is past the limit of ${limit}. Move its data elsewhere.`);
}

/** `companions` are the other files of a single-file program. The listing stops at the first limit it passes. */
export async function listProgram(
  format: Format,
  path: string,
  options: { companions: string[]; pace: Pace; onFolder?: FolderVisitor; mainStats?: Stats },
): Promise<ListedFiles> {
  const { layout } = format;
  const entry = basename(path);
  const listed: ListedFiles = {
    format,
    entry,
    base: layout.kind === 'folder' ? path : dirname(path),
    files: new Map(),
  };
  const main = mainFile(layout, entry);
  let bytes = 0;
  const add = (file: string): void => {
    const stats =
      (file === main && options.mainStats) || lstatSync(pathIn(listed.base, file), { throwIfNoEntry: false });
    if (!stats) return;
    listed.files.set(file, stats);
    bytes += stats.size;
    listed.refusal ??= limitRefusal(main, listed.files.size, bytes);
  };

  if (layout.kind === 'file') {
    for (const file of [entry, ...options.companions]) if (!listed.refusal) add(file);
    return listed;
  }
  const folders = [''];
  for (const folder of folders) {
    await options.pace();
    const absolute = pathIn(path, folder);
    options.onFolder?.(absolute);
    for (const child of readdirSync(absolute, { withFileTypes: true })) {
      const file = folder ? `${folder}/${child.name}` : child.name;
      if (child.name === '.git' || layout.ignores(file)) continue;
      if (child.isDirectory()) folders.push(file);
      else add(file);
      if (listed.refusal) return listed;
    }
  }
  return listed;
}
