// esbuild takes `require('./locale/' + name)` for a pattern of files on the disk, and fails when it finds none. Packages
// often only try for such a file, so the name is hidden from esbuild, and fails when it is reached.
import type { Node } from '@babel/types';
import { parseScript } from '#shared/formats/typescript/syntax/parse';
import { walk } from '#shared/formats/typescript/syntax/walk';

function loadedBy(node: Node): Node | undefined {
  if (node.type === 'ImportExpression') return node.source;
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  return isRequire ? node.arguments[0] : undefined;
}

const isComputed = (name: Node): boolean =>
  name.type === 'BinaryExpression' || (name.type === 'TemplateLiteral' && name.expressions.length > 0);

/** Every line keeps its number. */
export function withHiddenNames(file: string, text: string): string {
  const { program } = parseScript(file, text);
  const names = (program ? walk(program) : []).flatMap(({ node }) => loadedBy(node) ?? []).filter(isComputed);
  const marks = names.flatMap(({ start, end }) => [
    { at: start ?? 0, mark: '[' },
    { at: end ?? 0, mark: '].join()' },
  ]);
  let result = text;
  for (const { at, mark } of marks.sort((a, b) => b.at - a.at)) result = result.slice(0, at) + mark + result.slice(at);
  return result;
}
