import type { ProgramSource } from '#shared/formats/format';
import { PROGRAM_LIBRARY, TEST_LIBRARY } from '#shared/formats/typescript/exports';
import { importAt } from '#shared/formats/typescript/imports';
import type { PackageImport } from '#shared/formats/typescript/lock/index';
import { isRelative, resolveImport } from '#shared/formats/typescript/modules';
import { isScript, parseScript } from '#shared/formats/typescript/syntax/parse';
import { walk } from '#shared/formats/typescript/syntax/walk';

/** The imports of packages in `start`, and in the files that it imports. */
export function packageImportsFrom(source: ProgramSource, start: string): PackageImport[] {
  const found: PackageImport[] = [];
  const reached = new Set([start]);
  for (const file of reached) {
    const program = isScript(file) && parseScript(file, new TextDecoder().decode(source.files.get(file))).program;
    for (const { node } of program ? walk(program) : []) {
      const { specifier, typeOnly, at } = importAt(node) ?? {};
      if (specifier === undefined || typeOnly || [PROGRAM_LIBRARY, TEST_LIBRARY].includes(specifier)) continue;
      const { line = 1, column = 0 } = at?.loc?.start ?? {};
      if (isRelative(specifier)) reached.add(resolveImport(source, file, specifier) ?? file);
      else found.push({ specifier, file, line, column: column + 1 });
    }
  }
  return found;
}
