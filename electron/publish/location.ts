import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '#shared/failure';
import type { Layout } from '#shared/formats/format';
import { makeFolderDurably, writeDurably } from '../base/durable';
import { isWithin } from '../base/paths';
import { repositoriesFolder } from '../catalog/published/publications';
import { posixPath } from '../catalog/reading/disk-shelf';
import { belongsTo, importRules, mainFile } from '../catalog/reading/list-files';
import { locateProgram } from '../catalog/reading/read';
import { type Places, rootOf, startersFolder } from '../catalog/reading/roots';
import { isScopedPath } from '../catalog/reading/scoped-path';
import type { Formats } from '../formats';

/** Where a program lies on disk. */
export interface Location {
  layout: Layout;
  path: string;
  /** The folder that its files are relative to. */
  base: string;
  /** The file that makes it a program. */
  main: string;
  /** For a program that imports, the top of its source. */
  root?: string;
}

type Deps = Places & { formats: Formats };

export function locationOf(deps: Deps, typed: string): Location {
  const { format, path } = locateProgram(deps.formats, typed);
  const { layout } = format;
  const base = layout.kind === 'folder' ? path : dirname(path);
  const main = mainFile(layout, basename(path));
  if (!existsSync(join(base, main))) throw new Failure('not_found', `${path} is not a program: it has no ${main}.`);
  return { layout, path, base, main, ...(importRules(layout) && { root: rootOf(deps, base) }) };
}

export function isProgram(deps: Deps, path: string): boolean {
  try {
    return Boolean(locationOf(deps, path));
  } catch {
    return false;
  }
}

export function editableLocation(deps: Deps, typed: string): Location {
  const location = locationOf(deps, typed);
  const kept = [repositoriesFolder(deps.home), startersFolder(deps.resources)];
  if (!kept.some((folder) => isWithin(folder, location.path))) return location;
  throw new Failure('read_only', 'Starters and published revisions are not edited in place. Make a copy to edit.');
}

/** A file that is there keeps its mode. */
export async function saveFile(target: string, bytes: Uint8Array): Promise<void> {
  const before = lstatSync(target, { throwIfNoEntry: false });
  await makeFolderDurably(dirname(target));
  await writeDurably(target, bytes, { mode: before && before.mode & 0o7777 });
}

/** The real path of one of the program's files, which need not exist yet. */
export function fileOf(location: Location, file: string): string {
  const { layout, path, base, root } = location;
  const target = join(base, file);
  const isInside = root ? isWithin(root, target) && posixPath(base, target) === file : isScopedPath(file);
  if (isInside && belongsTo(layout, basename(path), file)) {
    refuseFileAsFolder(base, file);
    if (!passesLink(target)) return target;
  }
  throw new Failure('outside_program', `${file} cannot be a file of this program. ${ruleOf(location)}`);
}

function ruleOf({ layout, main, root }: Location): string {
  if (root) return `Use a plain relative path to a file that ${main} could import, within ${root}.`;
  return layout.kind === 'folder'
    ? 'Use a plain relative path, such as data/words.txt, to a file that is published with the program.'
    : `Beside ${main}, only the files that its format reads belong to it, such as its tests.`;
}

function passesLink(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? stats.isSymbolicLink() || realpathSync(path) !== path : passesLink(dirname(path));
}

function refuseFileAsFolder(base: string, file: string): void {
  const folder = dirname(file);
  if (folder === '.') return;
  refuseFileAsFolder(base, folder);
  if (lstatSync(join(base, folder), { throwIfNoEntry: false })?.isFile()) {
    throw new Failure('exists', `${folder} is a file, so it cannot hold others. Choose another name.`);
  }
}
