// What code expects of Node or a browser, and will not find.
import { PROGRAM_LIBRARY } from '../exports';
import type { Module } from '../project';
import type { Reading } from '../reading';
import { isFunction } from '../syntax/nodes';
import { closest } from '../syntax/walk';
import type { Use } from '../uses';
import { LIBRARIES, missingExport } from './imports';
import { IN_PLACE_OF_IMPORT_META, MISSING_GLOBALS } from './replacements';

export function checkUses({ project }: Reading, uses: Use[]): void {
  const keyOf = ({ node, name }: Use): string => `${project.placeOf(node).module.file}\0${name}`;
  // A file that asks `typeof process` is written to work without it.
  const probed = new Set(
    uses.filter(({ parent }) => parent.type === 'UnaryExpression' && parent.operator === 'typeof').map(keyOf),
  );
  for (const use of uses) {
    const { from, name, node, isWritten } = use;
    if (!isWritten || probed.has(keyOf(use))) continue;
    const missing = from === undefined ? missingGlobal(name, project.placeOf(node).module) : undefined;
    if (missing) project.report(node, 'unavailable_global', missing);
    // A name that is imported by itself is reported at the import.
    const unknown = from !== undefined && node.type !== 'Identifier' ? missingExport(from, name) : undefined;
    if (unknown) project.report(node, 'unknown_export', unknown);
  }
}

function missingGlobal(name: string, { file }: Module): string | undefined {
  // The bundler takes a JavaScript file that sets `module.exports`.
  if (/^(module|exports)$/.test(name) && /\.c?js$/.test(file)) return undefined;
  const advice = MISSING_GLOBALS.get(name);
  if (advice) return `A program runs in neither Node nor a browser, so it has no ${name}. ${advice}`;
  const library = [...LIBRARIES].find(([, names]) => names.includes(name))?.[0];
  const isGlobalToo = library === PROGRAM_LIBRARY && name === 'fetch';
  return library && !isGlobalToo ? `${name} is not a global. Add: import { ${name} } from '${library}';` : undefined;
}

export function checkSyntax({ project }: Reading, { visits }: Module): void {
  for (const visit of visits) {
    const { node } = visit;
    const refuse = (message: string): void => project.report(node, 'unavailable_syntax', message);
    if (node.type === 'MetaProperty' && node.meta.name === 'import') {
      refuse(`A program is bundled, so it has no import.meta. ${IN_PLACE_OF_IMPORT_META}`);
    } else if (node.type === 'TSExternalModuleReference') {
      refuse("A program has no require. Use import, as in import name from './file'.");
    } else if (node.type === 'AwaitExpression' || (node.type === 'ForOfStatement' && node.await)) {
      const inFunction = closest(visit, (outer) => isFunction(outer.node));
      if (!inFunction) refuse('A file cannot await as it loads. Move this into the function that needs it.');
    }
  }
}
