// The packages of one bundle: which there may be, what their files are called, and which import brought each.
import { Failure } from '#shared/failure';
import type { BuildOptions, Diagnostic, ProgramSource } from '#shared/formats/format';
import { PACKAGE_FILES } from '#shared/formats/typescript/built';
import { lockedPackages, type PackageImport, splitSpecifier } from '#shared/formats/typescript/lock/index';
import { labelOf, type Package } from '#shared/formats/typescript/lock/reach';
import { createInstaller, type InstallerSetup } from '../packages';
import { createPackageModules, type PackageFile, type PackageModules, type Resolution } from './package-modules';

export interface LockedPackages extends Pick<PackageModules, 'follow'> {
  /** Of the imports whose package cannot be had. */
  diagnostics: Diagnostic[];
  /** For an import in the author's own files. */
  resolve(specifier: string): Promise<Resolution>;
  nameOf(file: PackageFile): string;
  importOf(owner: Package): PackageImport | undefined;
}

/** Nothing is installed but what the lock file gives these imports, which is what validation lists. */
export function lockedPackagesOf(
  setup: InstallerSetup,
  source: ProgramSource,
  imports: PackageImport[],
  options: BuildOptions,
): LockedPackages {
  const { imported, diagnostics } = lockedPackages(source, imports);
  const direct = [...imported.values()].flatMap(({ packages }) => packages.slice(0, 1));
  const all = [...direct, ...[...imported.values()].flatMap(({ packages }) => packages)];
  const { enter, follow } = createPackageModules(all, createInstaller(setup, options));
  const folders = foldersOf(all);

  return {
    diagnostics,
    follow,
    async resolve(specifier) {
      const [name, subpath] = splitSpecifier(specifier);
      const [owner] = imported.get(name)?.packages ?? [];
      if (!owner) throw new Failure('bad_import', `"${specifier}" is not among the program's packages.`);
      return enter(owner, subpath, 'import');
    },
    nameOf: ({ owner, path }) => `${PACKAGE_FILES}${folders.get(owner.id)}/${path}`,
    importOf: ({ id }) => [...imported.values()].find(({ packages }) => packages.some((one) => one.id === id))?.at,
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
