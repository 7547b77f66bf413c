// Follows the imports of what will run, and reports those that cannot work.
import type { ExportSpecifier, ImportDeclaration, Node } from '@babel/types';
import { valueAt } from '../../../json';
import { didYouMean } from '../../../suggest';
import { decodeText } from '../../../text';
import { OTHER_EXPORTS, PROGRAM_LIBRARY, TEST_EXPORTS, TEST_LIBRARY, TOOL_FUNCTIONS } from '../exports';
import { importAt, isOfType } from '../imports';
import { isRelative, manifestOf } from '../modules';
import type { Module } from '../project';
import type { Reading } from '../reading';
import { nameIn } from '../syntax/nodes';
import { isScript } from '../syntax/parse';
import { inPlaceOfNodeModule, NODE_MODULES, TEST_RUNNERS } from './replacements';

export const LIBRARIES = new Map<string, readonly string[]>([
  [PROGRAM_LIBRARY, [...Object.keys(OTHER_EXPORTS), ...Object.keys(TOOL_FUNCTIONS)]],
  [TEST_LIBRARY, TEST_EXPORTS],
]);

export type PackageImport = { specifier: string; file: string; line: number; column: number };

export interface Reached {
  modules: Module[];
  packages: PackageImport[];
}

type Specifier = ImportDeclaration['specifiers'][number];

/** The files that run when `start` does. Those in `checked` were reached before, and are passed over. */
export function followImports(reading: Reading, start: Module, checked?: Module[]): Reached {
  const { project } = reading;
  const modules = new Set([start]);
  const packages: PackageImport[] = [];
  for (const module of modules) {
    for (const visit of module.visits) {
      const { node } = visit;
      const found = importAt(node);
      if (node.type === 'ImportExpression' && !found) {
        const remedy = "Write the name out, as in import('./report'), or choose among imports with an if.";
        project.report(
          node,
          'computed_import',
          `A program is bundled before it runs, so it cannot compute what it imports. ${remedy}`,
        );
      }
      // What is imported inside `declare module` only describes something else.
      if (!found || visit.parent?.node.type === 'TSModuleBlock') continue;
      const { at, specifier } = found;
      const runs = !found.typeOnly && !isErased(module, node);
      if (isRelative(specifier)) {
        const file = project.resolve(node, specifier, 'code');
        if (file === undefined) project.report(at, 'missing_file', missingFile(specifier));
        else if (runs && !checked?.includes(project.module(file))) modules.add(project.module(file));
      } else if (runs) {
        const fault = faultOf(reading, specifier, checked !== undefined);
        const { line = 1, column = 0 } = at.loc?.start ?? {};
        if (fault) project.report(at, 'unavailable_import', fault);
        else if (!LIBRARIES.has(specifier)) packages.push({ specifier, file: module.file, line, column: column + 1 });
      }
      if (runs) checkNames(reading, module, node);
    }
  }
  return { modules: [...modules].filter(({ file }) => isScript(file)), packages };
}

function missingFile(specifier: string): string {
  return /\.(?!json$|[cm]?[jt]sx?$)(md|txt|csv|ya?ml|html?|css|sql|toml|svg|png|wasm|node)(\?.*)?$/.test(specifier)
    ? `"${specifier}" cannot be imported: only TypeScript, JavaScript and JSON can. Export its content from a .ts file.`
    : `There is no file "${specifier}". Create it, or correct the path, which starts from this file's folder.`;
}

/** How a file uses a name that it imports. */
export function usageOf(module: Module, specifier: Specifier): 'value' | 'type' | 'none' {
  if (isOfType(specifier)) return 'type';
  const uses = module.usesOf(specifier);
  return uses.length === 0 ? 'none' : uses.some(({ isValue }) => isValue) ? 'value' : 'type';
}

/** An import whose names serve only as types is gone from the bundle, with or without the word `type`. */
function isErased(module: Module, node: Node): boolean {
  const usages = node.type === 'ImportDeclaration' ? node.specifiers.map((one) => usageOf(module, one)) : [];
  return usages.includes('type') && !usages.includes('value');
}

function faultOf(reading: Reading, specifier: string, inTest: boolean): string | undefined {
  if (specifier === TEST_LIBRARY && !inTest) return `${TEST_LIBRARY} is for tests. Import it only from the test file.`;
  if (LIBRARIES.has(specifier)) return undefined;
  const [name = ''] = specifier.replace(/^node:/, '').split('/');
  if (specifier.startsWith('node:') || (NODE_MODULES.has(name) && !isDependency(reading, name))) {
    return `A program does not run in Node, so it has no ${specifier}. ${inPlaceOfNodeModule(name)}`;
  }
  if (name === 'repertoire')
    return `A program has no ${specifier}. Import from ${PROGRAM_LIBRARY}, or in a test from ${TEST_LIBRARY}.`;
  if (TEST_RUNNERS.has(specifier)) return `Tests do not run in ${specifier}. ${TEST_RUNNERS.get(specifier)}`;
  if (/^([/\\#~]|@\/|[a-z]:[/\\]|file:|$)/i.test(specifier)) {
    return `Absolute paths and aliases, such as "${specifier}", are not followed. Write a path that starts with ./ or ../.`;
  }
  if (!/^[a-z][a-z\d+.-]*:/i.test(specifier)) return undefined;
  return `"${specifier}" cannot be imported. Add the package with npm install, and import it by its name.`;
}

/** `buffer` and `events` are also packages. */
function isDependency({ project: { source } }: Reading, name: string): boolean {
  const bytes = source.files.get(manifestOf(source)?.manifest ?? '');
  try {
    const manifest = bytes && JSON.parse(decodeText(bytes));
    return ['dependencies', 'devDependencies'].some((list) => valueAt(manifest, `/${list}/${name}`) !== undefined);
  } catch {
    // It declares nothing, then. Its fault is reported to a program that needs it.
    return false;
  }
}

function checkNames(reading: Reading, module: Module, statement: Node): void {
  const { project, meanings } = reading;
  for (const specifier of 'specifiers' in statement ? (statement.specifiers ?? []) : []) {
    if (!bringsValue(module, specifier)) continue;
    const meaning = meanings.of(specifier);
    const fault = meaning.kind === 'external' ? missingExport(meaning.specifier, meaning.path[0]) : undefined;
    if (fault) project.report(specifier, 'unknown_export', fault);
    if (meaning.kind !== 'absent' || meanings.of(specifier, 'type').kind !== 'absent') continue;
    const from = 'source' in statement ? nameIn(statement.source) : '';
    const message = `"${from}" does not export ${importedName(specifier)}. Export it there, or correct the name.`;
    project.report(specifier, 'unknown_export', message);
  }
}

const importedName = (specifier: Node): string =>
  nameIn(
    'imported' in specifier
      ? specifier.imported
      : 'exported' in specifier && 'local' in specifier
        ? specifier.local
        : null,
  ) ?? 'default';

/** Where the file itself does not use a name, a capital is taken for the mark of a type. */
function bringsValue(module: Module, specifier: Node): specifier is Specifier | ExportSpecifier {
  const isImport = specifier.type === 'ImportSpecifier' || specifier.type === 'ImportDefaultSpecifier';
  if (!isImport && (specifier.type !== 'ExportSpecifier' || isOfType(specifier))) return false;
  const usage = isImport ? usageOf(module, specifier) : 'none';
  return usage === 'value' || (usage === 'none' && !/^[A-Z]/.test(importedName(specifier)));
}

/** Names that people know from Node, from Python's library or from other test runners. */
const KNOWN_AS = new Map(
  Object.entries({
    readFile: 'readText',
    writeFile: 'write',
    readdir: 'list',
    httpRequest: 'fetch',
    vi: 'mock',
    jest: 'mock',
  }),
);

/** What is wrong with taking this name from one of our libraries. */
export function missingExport(library: string, name: string | undefined): string | undefined {
  const names = LIBRARIES.get(library);
  if (!names || name === undefined || names.includes(name)) return undefined;
  if (name === 'default')
    return `${library} has no default export. Import its functions by name, or all with import * as.`;
  const other = [...LIBRARIES].find(([, exported]) => exported.includes(name))?.[0];
  const advice = other ? `Import it from ${other}.` : didYouMean(KNOWN_AS.get(name) ?? name, names);
  return `${library} does not export ${name}. ${advice ?? `It has ${names.join(', ')}.`}`;
}
