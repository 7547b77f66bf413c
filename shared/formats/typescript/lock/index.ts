// Which packages a source's imports mean. Nothing here installs or runs any.
import { Failure, isFailure } from '../../../failure';
import type { Diagnostic, ProgramSource } from '../../format';
import { openProject, type Project } from './project';
import { labelOf, OWN_PACKAGE, type Package, reach } from './reach';

/** An import of a package's code, such as `date-fns/locale`, and where it stands. */
export type PackageImport = { specifier: string } & Pick<Diagnostic, 'file' | 'line' | 'column'>;

/** A package that the author imports. */
export interface Imported {
  /** Its first import. */
  at: PackageImport;
  /** Itself, and then all that it may need. */
  packages: Package[];
}

export interface PackageCheck {
  diagnostics: Diagnostic[];
  /** All that these imports may install, as `name@version`, sorted. */
  packages: string[];
}

/** `@scope/name/a/b` gives the name, and the subpath `./a/b`. A package's own is `.`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  return [name, `.${specifier.slice(name.length)}`];
}

/** By the name under which each is imported. One that cannot be had has a diagnostic instead. */
export function lockedPackages(
  source: ProgramSource,
  imports: PackageImport[],
): { imported: Map<string, Imported>; diagnostics: Diagnostic[] } {
  const imported = new Map<string, Imported>();
  const diagnostics: Diagnostic[] = [];
  let project: Project | undefined;
  for (const at of imports) {
    const { specifier, ...place } = at;
    const [name] = splitSpecifier(specifier);
    try {
      requirePackageName(name, specifier);
      project ??= openProject(source, name);
      if (!imported.has(name)) imported.set(name, { at, packages: reach(project, name) });
    } catch (error) {
      if (!isFailure(error)) throw error;
      diagnostics.push({ severity: 'error', ...place, code: error.code, message: error.message });
    }
  }
  return { imported, diagnostics };
}

export function checkPackages(source: ProgramSource, imports: PackageImport[]): PackageCheck {
  const { imported, diagnostics } = lockedPackages(source, imports);
  const labels = [...imported.values()].flatMap(({ packages }) => packages.map(labelOf));
  return { diagnostics, packages: [...new Set(labels)].sort() };
}

function requirePackageName(name: string, specifier: string): void {
  if (name === OWN_PACKAGE) {
    const remedy = 'A program imports "repertoire/program", and its test "repertoire/test".';
    throw new Failure('reserved_package', `"${specifier}" cannot be imported. ${remedy}`);
  }
  if (/^(@[\w.~-]+\/)?\w[\w.~-]*$/.test(name)) return;
  const remedy =
    "Import a package by its name, and your own files by a relative path: tsconfig.json's aliases are not read.";
  throw new Failure('bad_import', `"${specifier}" is neither a package nor a relative path. ${remedy}`);
}
