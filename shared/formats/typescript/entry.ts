// The default export: what the program takes, and what it says of itself.
import type { Description } from '../format';
import { exportsIn } from './meanings';
import type { Module } from './project';
import type { Reading } from './reading';
import { docOfFunction, signatureOf } from './signature';
import { type Doc, docOf, inOneLine, paragraphsOf } from './syntax/comments';
import { isFunction } from './syntax/nodes';

export type Entry = Pick<Description, 'summary' | 'readme' | 'version' | 'tags' | 'inputSchema'>;

const EXAMPLE = 'export default async function ({ name }: { name: string }) { … }';

/** Gives nothing when it has reported why. */
export function entryOf(reading: Reading, module: Module): Entry | undefined {
  const { project, meanings } = reading;
  if (module.isBroken) return undefined;
  const statement = module.statements.find((candidate) => exportsIn(candidate).some(([name]) => name === 'default'));
  if (!statement) {
    const message = `A program is the default export of its file, and this file has none. Add one: ${EXAMPLE}`;
    return project.reportFile(module.file, 'missing_entry', message);
  }
  const meaning = meanings.exported(module, 'default', 'value');
  const node = meaning.kind === 'node' ? meaning.node : undefined;
  if (!node || !isFunction(node) || node.generator) {
    const why =
      node?.type === 'CallExpression'
        ? 'The form cannot be read from the result of a call. Export a function that makes the call'
        : 'The default export must be a plain or async function of the program';
    project.report(statement, 'invalid_entry', `${why}: ${EXAMPLE}`);
    return undefined;
  }
  const signature = signatureOf(reading, node, 'entry');
  const doc = docOf(statement) ?? docOfFunction(reading, node) ?? headerOf(module);
  return signature && { ...about(doc), inputSchema: signature.schema };
}

/** A comment above the imports speaks of the whole file. */
function headerOf({ statements: [first] }: Module): Doc | undefined {
  const doc = first?.type === 'ImportDeclaration' ? docOf(first) : undefined;
  return doc?.tags.some(({ name }) => name === 'license') || /^Copyright/i.test(doc?.text ?? '') ? undefined : doc;
}

function about(doc: Doc | undefined): Omit<Entry, 'inputSchema'> {
  const tagged = (wanted: string): string[] =>
    doc?.tags.flatMap(({ name, text }) => (name === wanted && text ? text : [])) ?? [];
  const [summary = '', ...more] = [...tagged('summary'), doc?.text ?? '', ...tagged('description')].flatMap(
    paragraphsOf,
  );
  const [version] = tagged('version');
  return {
    summary: inOneLine(summary),
    tags: tagged('tags').flatMap((list) => list.split(/\s*,\s*/).filter(Boolean)),
    ...(more.length > 0 && { readme: more.join('\n\n') }),
    ...(version && { version }),
  };
}
