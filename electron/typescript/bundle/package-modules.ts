// Follows imports into and between a program's packages, and installs each when it is first reached.
import { isBuiltin } from 'node:module';
import { joinPaths } from '#shared/formats/source-paths';
import { splitSpecifier } from '#shared/formats/typescript/lock/index';
import { textAt } from '#shared/formats/typescript/lock/lock';
import { labelOf, type Package } from '#shared/formats/typescript/lock/reach';
import { isRelative } from '#shared/formats/typescript/modules';
import type { Install } from '../packages';
import type { PackageFiles } from '../packages/archive';
import {
  entryOf,
  fileAt,
  foldersAbove,
  manifestAt,
  privateImport,
  replacedFile,
  replacedName,
  type Way,
} from '../packages/resolve';

export interface PackageFile {
  owner: Package;
  files: PackageFiles;
  path: string;
}

/** Why an import has no file. */
export type Lack = { code: 'package_needs_node' | 'unresolved_import'; message: string };

/** `empty` is what a package asks for in the place of what only Node could use. */
export type Resolution = PackageFile | Lack | 'empty';

export interface PackageModules {
  enter(owner: Package, subpath: string, way: Way): Promise<Resolution>;
  follow(from: PackageFile, specifier: string, way: Way): Promise<Resolution>;
}

/** Nothing but `allowed` is installed. Of two packages with one name, the earlier is preferred. */
export function createPackageModules(allowed: Package[], install: Install): PackageModules {
  const byId = new Map(allowed.map((one) => [one.id, one]));

  async function enter(owner: Package, subpath: string, way: Way): Promise<Resolution> {
    const files = await install(owner);
    const path = entryOf(files, '', subpath, way);
    if (path) return forBrowser({ owner, files, path }, way);
    const what = subpath === '.' ? 'no main file' : `no "${subpath.slice(2)}"`;
    return { code: 'unresolved_import', message: `${labelOf(owner)} offers ${what} to code that runs outside Node.` };
  }

  async function forBrowser(file: PackageFile, way: Way): Promise<Resolution> {
    const { folder, target } = replacedFile(file.files, file.path) ?? {};
    if (target === false) return 'empty';
    if (target === undefined) return asCode(file);
    const path = fileAt(file.files, `${folder}/${target}`, way);
    return path ? asCode({ ...file, path }) : byName(file, target, way);
  }

  function byPath(from: PackageFile, folder: string, specifier: string, way: Way): Promise<Resolution> | Lack {
    const path = fileAt(from.files, `${folder}/${specifier}`, way);
    if (path) return forBrowser({ ...from, path }, way);
    return lacking(from, specifier, 'which is not in its archive. No install script is run to make it');
  }

  async function byName(from: PackageFile, specifier: string, way: Way): Promise<Resolution> {
    const { owner, files } = from;
    const [name, subpath] = splitSpecifier(specifier);
    const inside = foldersAbove(from.path)
      .map((folder) => joinPaths(folder, 'node_modules', name))
      .find((root) => manifestAt(files, root));
    const path = inside && entryOf(files, inside, subpath, way);
    if (path) return forBrowser({ owner, files, path }, way);
    const declared = byId.get(owner.dependencies.get(name) ?? '');
    if (declared) return enter(declared, subpath, way);
    if (name.startsWith('node:') || isBuiltin(name)) return needingNode(from, `it imports "${specifier}"`);
    if (name === textAt(manifestAt(files, ''), 'name')) return enter(owner, subpath, way);
    // Yarn does not lock peers, and some packages use what they never declared.
    const other = allowed.find((one) => one.name === name);
    if (other) return enter(other, subpath, way);
    const remedy = `Install ${name}, and add import '${name}' to the program`;
    return lacking(from, specifier, `which the lock file does not give it on every system. ${remedy}`);
  }

  return {
    enter,
    async follow(from, specifier, way) {
      if (isRelative(specifier)) return byPath(from, joinPaths(from.path, '..'), specifier, way);
      const standIn = specifier.startsWith('#')
        ? privateImport(from.files, from.path, specifier, way)
        : replacedName(from.files, from.path, specifier);
      const { folder = '', target = specifier } = standIn ?? {};
      if (target === false) return 'empty';
      const isPath = isRelative(target) || (standIn && from.files.has(joinPaths(folder, target)));
      return isPath ? byPath(from, folder, target, way) : byName(from, target, way);
    },
  };
}

function asCode(file: PackageFile): Resolution {
  if (/\.([cm]?[jt]s|[jt]sx|json)$/.test(file.path)) return file;
  if (file.path.endsWith('.node')) return needingNode(file, 'it holds compiled code');
  const message = `${file.path} in ${labelOf(file.owner)} is neither JavaScript nor JSON, so it cannot be imported.`;
  return { code: 'unresolved_import', message };
}

function lacking({ owner, path }: PackageFile, specifier: string, why: string): Lack {
  return { code: 'unresolved_import', message: `${labelOf(owner)} imports "${specifier}" (${path}), ${why}.` };
}

function needingNode({ owner, path }: PackageFile, sign: string): Lack {
  const remedy = 'Use a package that also works in a browser, or fetch and the tools of repertoire/program.';
  const message = `${labelOf(owner)} needs Node: ${sign} (${path}). A program does not run in Node. ${remedy}`;
  return { code: 'package_needs_node', message };
}
