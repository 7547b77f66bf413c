// Which file of a package an import means, by the rules that bundlers for browsers share. They are applied to an
// archive's own names, so no system's way with letter case or links has a say.
import picomatch from 'picomatch';
import { exports as exported, imports as imported, type Package as Manifest } from 'resolve.exports';
import { joinPaths, partsOf } from '#shared/formats/source-paths';
import { fieldOf, textAt } from '#shared/formats/typescript/lock/lock';
import { MANIFEST } from '#shared/formats/typescript/modules';
import { isJsonObject, type Json, type JsonObject, parseJson } from '#shared/json';
import type { PackageFiles } from './archive';

/** A package may offer different files to each. */
export type Way = 'import' | 'require';

const EXTENSIONS = ['.js', '.mjs', '.cjs', '.json', '.ts'];
const MAIN_FIELDS = { import: ['browser', 'module', 'main'], require: ['browser', 'main', 'module'] };
/** Like a web worker, a program has no document. */
const CONDITIONS = ['worker', 'module', 'production'];

const parsed = new WeakMap<Buffer, JsonObject>();

export function manifestAt(files: PackageFiles, folder: string): JsonObject | undefined {
  const bytes = files.get(joinPaths(folder, MANIFEST));
  if (!bytes) return undefined;
  if (!parsed.has(bytes)) parsed.set(bytes, objectIn(bytes));
  return parsed.get(bytes);
}

/** One that is broken says nothing. */
function objectIn(bytes: Buffer): JsonObject {
  try {
    const value = parseJson(new TextDecoder().decode(bytes));
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** The folders that hold a file, the nearest first. */
export const foldersAbove = (path: string): string[] =>
  partsOf(path).map((_, up, parts) => parts.slice(0, -1 - up).join('/'));

/** The nearest package.json above a file that has this field. */
function nearest(files: PackageFiles, path: string, field: string): { folder: string; value: Json } | undefined {
  for (const folder of foldersAbove(path)) {
    const value = fieldOf(manifestAt(files, folder), field);
    if (value !== undefined) return { folder, value };
    // A package that is bundled inside another takes nothing from it.
    if (/(^|\/)node_modules\/(@[^/]+\/)?[^/]+$/.test(folder)) break;
  }
  return undefined;
}

/** The file that `subpath`, such as `.` or `./locale`, names in the package at `root`. */
export function entryOf(files: PackageFiles, root: string, subpath: string, way: Way): string | undefined {
  const manifest = manifestAt(files, root);
  if (!fieldOf(manifest, 'exports')) return fileAt(files, `${root}/${subpath}`, way);
  return targetsOf(exported, manifest, subpath, way)
    .map((target) => joinPaths(root, target))
    .find((path) => files.has(path));
}

/** What a name such as `#util` stands for: a path from `folder`, or another package. */
export function privateImport(
  files: PackageFiles,
  from: string,
  name: string,
  way: Way,
): { folder: string; target: string } | undefined {
  const folder = nearest(files, from, 'imports')?.folder ?? '';
  const [target] = targetsOf(imported, manifestAt(files, folder), name, way);
  return target === undefined ? undefined : { folder, target };
}

function targetsOf(
  read: typeof exported | typeof imported,
  manifest: JsonObject | undefined,
  entry: string,
  way: Way,
): string[] {
  try {
    return (
      read(manifest as Manifest, entry, { browser: true, require: way === 'require', conditions: CONDITIONS }) ?? []
    );
  } catch {
    // It throws for what the package does not offer.
    return [];
  }
}

const withExtension = (files: PackageFiles, path: string): string | undefined =>
  [path, ...EXTENSIONS.map((extension) => path + extension)].find((candidate) => files.has(candidate));

const plainFileAt = (files: PackageFiles, path: string): string | undefined =>
  withExtension(files, path) ?? withExtension(files, joinPaths(path, 'index'));

/** `written` may leave out an extension, or name a folder. */
export function fileAt(files: PackageFiles, written: string, way: Way): string | undefined {
  const path = joinPaths(written);
  const file = /(^|\/)\.{0,2}$/.test(written) ? undefined : withExtension(files, path);
  if (file) return file;
  const mains = MAIN_FIELDS[way].flatMap((field) => textAt(manifestAt(files, path), field) ?? []);
  return [...mains, 'index'].map((main) => plainFileAt(files, joinPaths(path, main))).find(Boolean);
}

/** What the `browser` field puts in the place of a package's name. `false` means an empty module. */
export function replacedName(
  files: PackageFiles,
  from: string,
  name: string,
): { folder: string; target: string | false } | undefined {
  const browser = nearest(files, from, 'browser');
  const target = fieldOf(browser?.value, name);
  return browser && (target === false || typeof target === 'string') ? { folder: browser.folder, target } : undefined;
}

/** The same for a file. */
export function replacedFile(files: PackageFiles, path: string): ReturnType<typeof replacedName> {
  const browser = nearest(files, path, 'browser');
  if (!isJsonObject(browser?.value)) return undefined;
  const isThisFile = (key: string): boolean =>
    /[./]/.test(key) && plainFileAt(files, joinPaths(browser.folder, key)) === path;
  const key = Object.keys(browser.value).find(isThisFile);
  return key === undefined ? undefined : replacedName(files, path, key);
}

export function isEsModule(files: PackageFiles, path: string): boolean {
  const manifest = foldersAbove(path)
    .map((folder) => manifestAt(files, folder))
    .find(Boolean);
  return path.endsWith('.js') && textAt(manifest, 'type') === 'module';
}

/** A file that has none is left out of the bundle when nothing of it is used. */
export function hasSideEffects(files: PackageFiles, path: string): boolean {
  const { folder, value } = nearest(files, path, 'sideEffects') ?? { folder: '', value: true };
  if (!Array.isArray(value)) return value !== false;
  const patterns = value.map(String).map((pattern) => joinPaths(folder, pattern.includes('/') ? '' : '**', pattern));
  return picomatch.isMatch(path, patterns.filter(Boolean), { dot: true, windows: false });
}
