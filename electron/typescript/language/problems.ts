import ts from 'typescript';
import type { TypeProblem } from '#shared/contract/language';
import { isAboutUnknownBase } from './packages';
import type { Project } from './project';

/** A file with more than this needs another look, and not a longer list. */
const MOST_IN_A_FILE = 100;

/**
 * That something is `any` is no fault in a program. The option that reports it stays on, because without it `[]` is a
 * list of nothing, and pushing to it is an error.
 */
const isAboutAny = (code: number): boolean => code === 2683 || (code >= 7005 && code <= 7057);

/** The validator judges imports, and the types of packages are not known here. */
const UNKNOWN_MODULE = new Set([2307, 2664, 2688]);

/** Their advice is to install types or to change a setting, and neither would make the name exist. */
const FOREIGN_NAME = new Set([2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2867, 2868]);

/** Leaves out a file that does not parse: the validator says why, and whatever else is found follows from that. */
export function problems({ service, files, nameOf }: Project): TypeProblem[] {
  const checker = service.getProgram()?.getTypeChecker();
  if (!checker) return [];
  return files()
    .filter((file) => service.getSyntacticDiagnostics(nameOf(file)).length === 0)
    .flatMap((file) =>
      service
        .getSemanticDiagnostics(nameOf(file))
        .filter((found) => !isAboutUnknownBase(checker, found))
        .flatMap((found) => problemOf(file, found) ?? [])
        .slice(0, MOST_IN_A_FILE),
    );
}

function problemOf(file: string, found: ts.Diagnostic): TypeProblem | undefined {
  const { file: tree, code, start = 0, length = 0, messageText } = found;
  if (!tree || isAboutAny(code) || UNKNOWN_MODULE.has(code)) return undefined;
  let message = ts.flattenDiagnosticMessageText(messageText, '\n');
  if (FOREIGN_NAME.has(code)) {
    const name = tree.text.slice(start, start + length);
    // Node's modules are reported as names.
    if (/^['"]/.test(name)) return undefined;
    message = `Cannot find name '${name}'.`;
  }
  const { line, character } = tree.getLineAndCharacterOfPosition(start);
  return { severity: 'warning', file, line: line + 1, column: character + 1, length, code: `ts${code}`, message };
}
