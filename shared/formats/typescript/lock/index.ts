import type { Diagnostic, ProgramSource } from '../../format';

/** An import of a package's code, such as `date-fns/locale`, and where it stands. */
export type PackageImport = { specifier: string } & Pick<Diagnostic, 'file' | 'line' | 'column'>;

export interface PackageCheck {
  diagnostics: Diagnostic[];
  /** All that these imports may install, as `name@version`, sorted. */
  packages: string[];
}

export function checkPackages(_source: ProgramSource, imports: PackageImport[]): PackageCheck {
  const refuse = ({ specifier, ...place }: PackageImport): Diagnostic => ({
    ...place,
    severity: 'error',
    code: 'package_not_locked',
    message: `${specifier} is not in a lock file.`,
  });
  return { diagnostics: imports.map(refuse), packages: [] };
}
