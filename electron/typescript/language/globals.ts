import ts from 'typescript';
import { SUPPLIED_GLOBALS } from '#shared/formats/typescript/globals';

/** A program has much less of these than a browser has. */
const OWN_TYPES = {
  self: 'typeof globalThis',
  navigator: '{ readonly userAgent: string; readonly language: string; readonly languages: readonly string[] }',
  performance: '{ readonly timeOrigin: number; now(): number }',
  crypto: "Omit<Crypto, 'subtle'> & { readonly subtle: Pick<SubtleCrypto, 'digest'> }",
};

/** Of TypeScript's library for the web, the globals that a program has, and the types that they mention. */
export function suppliedGlobals(webLibrary: string): string {
  const own = Object.entries(OWN_TYPES).map(([name, type]) => `declare var ${name}: ${type};`);
  const byName = new Map<string, ts.Statement[]>();
  for (const statement of statementsOf(webLibrary)) {
    const name = nameOf(statement);
    const isType = ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement);
    if (name && (isType || (SUPPLIED_GLOBALS.includes(name) && !(name in OWN_TYPES))))
      byName.set(name, [...(byName.get(name) ?? []), statement]);
  }

  const needed = new Set(SUPPLIED_GLOBALS);
  const mention = (node: ts.Node): void =>
    void (ts.isIdentifier(node) ? needed.add(node.text) : ts.forEachChild(node, mention));
  const kept = [...statementsOf(own.join('\n'))];
  kept.forEach(mention);
  // The set grows as it is walked.
  for (const name of needed) {
    const statements = byName.get(name) ?? [];
    statements.forEach(mention);
    kept.push(...statements);
  }
  return kept.map((statement) => statement.getFullText()).join('\n');
}

const statementsOf = (text: string): readonly ts.Statement[] =>
  ts.createSourceFile('lib.d.ts', text, ts.ScriptTarget.Latest, true).statements;

function nameOf(statement: ts.Statement): string | undefined {
  const declaration = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  return ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText();
}
