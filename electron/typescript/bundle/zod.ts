// `import { z } from 'zod'` names a namespace that zod exports, and esbuild cannot leave out part of such a one. It would
// bring fifty languages of messages, and take four times as long to start as `import * as z`, which means the same.
import type { ImportDeclaration } from '@babel/types';
import { isOfType } from '#shared/formats/typescript/imports';
import { parseScript } from '#shared/formats/typescript/syntax/parse';

const ZOD = /^zod(\/v[34])?([/-]mini)?$/;

type Specifier = ImportDeclaration['specifiers'][number];

/** Every line keeps its number. */
export function withShakableZod(file: string, text: string): string {
  const textOf = ({ start, end }: Pick<Specifier, 'start' | 'end'>): string => text.slice(start ?? 0, end ?? 0);
  let result = text;
  for (const node of parseScript(file, text).program?.body.toReversed() ?? []) {
    if (node.type !== 'ImportDeclaration' || isOfType(node) || !ZOD.test(node.source.value)) continue;
    const whole = node.specifiers.find(isWhole);
    const others = node.specifiers.filter((specifier) => specifier !== whole);
    if (!whole || others.some(({ type }) => type !== 'ImportSpecifier')) continue;
    const from = `from ${textOf(node.source)};`;
    const rewritten = `import * as ${whole.local.name} ${from} import { ${others.map(textOf).join(', ')} } ${from}`;
    const lostLines = '\n'.repeat(textOf(node).split('\n').length - rewritten.split('\n').length);
    result = result.slice(0, node.start ?? 0) + rewritten + lostLines + result.slice(node.end ?? 0);
  }
  return result;
}

function isWhole(specifier: Specifier): boolean {
  if (specifier.type !== 'ImportSpecifier') return specifier.type === 'ImportDefaultSpecifier';
  return !isOfType(specifier) && specifier.imported.type === 'Identifier' && specifier.imported.name === 'z';
}
