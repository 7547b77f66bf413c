// What code expects of Node or a browser, and will not find.
import type { Node } from '@babel/types';
import { didYouMean } from '../../../suggest';
import { PROGRAM_LIBRARY } from '../exports';
import { SUPPLIED_GLOBALS } from '../globals';
import { isOfType } from '../imports';
import type { Module } from '../project';
import type { Reading } from '../reading';
import { isFunction, nameIn } from '../syntax/nodes';
import { closest } from '../syntax/walk';
import type { Use } from '../uses';
import { LIBRARIES, missingExport } from './imports';
import { IN_PLACE_OF_IMPORT_META, LANGUAGE_GLOBALS, MISSING_GLOBALS } from './replacements';

export function checkUses({ project }: Reading, uses: Use[]): void {
  const keyOf = (node: Node, name?: string): string => `${project.placeOf(node).module.file}\0${name}`;
  const files = new Set(uses.map(({ node }) => project.placeOf(node).module));
  const asked = [...files].flatMap(({ visits }) =>
    visits.flatMap(({ node }) =>
      node.type === 'BinaryExpression' && node.operator === 'in' ? keyOf(node, nameIn(node.left)) : [],
    ),
  );
  const optional = new Set([...asked, ...uses.filter(doesWithout).map(({ node, name }) => keyOf(node, name))]);
  for (const { from, name, node, isWritten } of uses) {
    if (!isWritten || optional.has(keyOf(node, name))) continue;
    const missing = from === undefined ? missingGlobal(name, project.placeOf(node).module) : undefined;
    if (missing) project.report(node, 'unavailable_global', missing);
    // A package may add a global, so this is no error.
    else if (from === undefined && node.type === 'Identifier' && !isKnown(name)) {
      const advice = didYouMean(name, GLOBALS) ?? 'Declare it, or import it.';
      project.report(node, 'unknown_global', `A program has no global named ${name}. ${advice}`, 'warning');
    }
    // A name that is imported by itself is reported at the import.
    const unknown = from !== undefined && node.type !== 'Identifier' ? missingExport(from, name) : undefined;
    if (unknown) project.report(node, 'unknown_export', unknown);
  }
}

/** A file with `typeof process`, `globalThis.process?.env` or `globalThis.process = …` is written for its absence. */
function doesWithout({ node, parent }: Use): boolean {
  if (parent.type === 'UnaryExpression') return parent.operator === 'typeof';
  if (node.type === 'Identifier') return false;
  if (parent.type === 'AssignmentExpression' || parent.type === 'LogicalExpression') return parent.left === node;
  return parent.type.startsWith('Optional') || ('test' in parent && parent.test === node);
}

const GLOBALS = new Set([...LANGUAGE_GLOBALS, ...SUPPLIED_GLOBALS]);

const isKnown = (name: string): boolean => GLOBALS.has(name) || ['arguments', 'module', 'exports'].includes(name);

function missingGlobal(name: string, { file }: Module): string | undefined {
  // The bundler takes a JavaScript file that sets `module.exports`.
  if (/^(module|exports)$/.test(name) && /\.c?js$/.test(file)) return undefined;
  const advice = MISSING_GLOBALS.get(name);
  if (advice) return `A program runs in neither Node nor a browser, so it has no ${name}. ${advice}`;
  const library = [...LIBRARIES].find(([, names]) => names.includes(name))?.[0];
  const isGlobalToo = library === PROGRAM_LIBRARY && name === 'fetch';
  return library && !isGlobalToo ? `${name} is not a global. Add: import { ${name} } from '${library}';` : undefined;
}

const awaits = (node: Node): boolean =>
  node.type === 'AwaitExpression' ||
  (node.type === 'ForOfStatement' && node.await) ||
  (node.type === 'VariableDeclaration' && node.kind === 'await using');

export function checkSyntax({ project }: Reading, { visits }: Module): void {
  for (const visit of visits) {
    const { node } = visit;
    const refuse = (message: string): void => project.report(node, 'unavailable_syntax', message);
    if (node.type === 'MetaProperty' && node.meta.name === 'import') {
      refuse(`A program is bundled, so it has no import.meta. ${IN_PLACE_OF_IMPORT_META}`);
    } else if (node.type === 'TSExternalModuleReference' && !isOfType(visit.parent?.node ?? node)) {
      refuse("A program has no require. Use import, as in import name from './file'.");
    } else if (awaits(node)) {
      const inFunction = closest(visit, (outer) => isFunction(outer.node));
      if (!inFunction) refuse('A file cannot await as it loads. Move this into the function that needs it.');
    }
  }
}
