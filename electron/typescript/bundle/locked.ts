// The packages of one bundle: which there may be, what their files are called, and which import brought each.
import { Failure } from '#shared/failure';
import type { BuildOptions, ProgramSource } from '#shared/formats/format';
import { PACKAGE_FILES } from '#shared/formats/typescript/built';
import { lockedPackages, type PackageImport, splitSpecifier } from '#shared/formats/typescript/lock/index';
import { labelOf, type Package } from '#shared/formats/typescript/lock/reach';
import { createInstaller, type InstallerSetup } from '../packages';
import type { Way } from '../packages/resolve';
import { packageImportsFrom } from './package-imports';
import { createPackageModules, type PackageFile, type PackageModules, type Resolution } from './package-modules';

export interface LockedPackages extends Pick<PackageModules, 'follow'> {
  /** For an import in the author's own files. */
  resolve(specifier: string, way: Way): Promise<Resolution>;
  nameOf(file: PackageFile): string;
  importOf(owner: Package): PackageImport | undefined;
}

/** These are the packages that validation lists, so no other is ever installed. */
export function lockedPackagesOf(
  setup: InstallerSetup,
  source: ProgramSource,
  file: string,
  options: BuildOptions,
): LockedPackages {
  const imports = packageImportsFrom(source, file);
  const imported = [...lockedPackages(source, imports).imported];
  const direct = new Map(imported.map(([name, { packages }]) => [name, packages[0]]));
  const all = [...direct.values(), ...imported.flatMap(([, { packages }]) => packages)].filter((one) => !!one);
  const { enter, follow } = createPackageModules(all, createInstaller(setup, options));
  const folders = foldersOf(all);

  return {
    follow,
    async resolve(specifier, way) {
      const [name, subpath] = splitSpecifier(specifier);
      const owner = direct.get(name);
      if (owner) return enter(owner, subpath, way);
      const written = imports.filter((one) => one.specifier === specifier);
      const [problem] = lockedPackages(source, written).diagnostics;
      throw problem
        ? new Failure(problem.code, problem.message)
        : new Failure('bad_import', `A package cannot be loaded with require. Import "${specifier}" instead.`);
    },
    nameOf: ({ owner, path }) => `${PACKAGE_FILES}${folders.get(owner.id)}/${path}`,
    importOf: ({ id }) => imported.find(([, { packages }]) => packages.some((one) => one.id === id))?.[1].at,
  };
}

/** By id. Where the lock has one version in several places, each is a module of its own, as it is in Node. */
function foldersOf(packages: Package[]): Map<string, string> {
  const folders = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const one of packages) {
    if (folders.has(one.id)) continue;
    const label = labelOf(one);
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    folders.set(one.id, count > 1 ? `${label}~${count}` : label);
  }
  return folders;
}
