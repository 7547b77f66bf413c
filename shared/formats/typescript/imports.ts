// This module loads the parser, so import it only where it is used.
import type { Node, StringLiteral, TemplateLiteral } from '@babel/types';
import { LIMITS } from '../../limits';
import { isScript, parseScript } from './syntax/parse';
import { walk } from './syntax/walk';

export type Import = {
  specifier: string;
  /** It brings only types, so nothing of it is bundled. */
  typeOnly: boolean;
};

/** By path. Programs share files, and the editor asks about all of them at each key. */
const latest = new Map<string, { text: string; imports: Import[] }>();

/** What a file imports or re-exports by a literal name, in its order. A file that is no script imports nothing. */
export function importsOf(path: string, text: string): Import[] {
  if (!isScript(path)) return [];
  const known = latest.get(path);
  if (known?.text === text) return known.imports;
  if (latest.size >= LIMITS.packageFiles) latest.clear();
  const imports = parseImports(path, text);
  latest.set(path, { text, imports });
  return imports;
}

function parseImports(path: string, text: string): Import[] {
  const { program } = parseScript(path, text);
  if (!program) return likelyImports(text);
  return walk(program).flatMap(({ node }) => {
    const found = importAt(node);
    return found ? [{ specifier: found.specifier, typeOnly: found.typeOnly }] : [];
  });
}

/** So that a program keeps its other files while one of them is half written. */
function likelyImports(text: string): Import[] {
  const found = text.matchAll(/\b(?:from|import)\s*['"]([^'"\n]+)['"]/g);
  return [...found].map(([, specifier = '']) => ({ specifier, typeOnly: false }));
}

/** `at` is the specifier. */
export function importAt(node: Node): (Import & { at: Node }) | undefined {
  const from = (at: Node | null | undefined, typeOnly: boolean) =>
    at && isText(at) ? { at, specifier: textOf(at), typeOnly } : undefined;
  switch (node.type) {
    case 'ImportDeclaration':
    case 'ExportNamedDeclaration':
      return from(node.source, isOfType(node) || (node.specifiers.length > 0 && node.specifiers.every(isOfType)));
    case 'ExportAllDeclaration':
      return from(node.source, isOfType(node));
    case 'ImportExpression':
      return from(node.source, false);
    case 'TSImportType':
      return from(node.argument, true);
    default:
      return undefined;
  }
}

export const isOfType = (node: Node): boolean =>
  ('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type');

const isText = (node: Node): node is StringLiteral | TemplateLiteral =>
  node.type === 'StringLiteral' || (node.type === 'TemplateLiteral' && node.expressions.length === 0);

const textOf = (node: StringLiteral | TemplateLiteral): string =>
  node.type === 'StringLiteral' ? node.value : (node.quasis[0]?.value.cooked ?? '');
