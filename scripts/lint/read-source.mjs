import { posix } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

/** The `imports` of package.json that lead to source. */
const ALIASES = { '#shared/': 'shared/', '#host/': 'electron/' };
const TABLE_IN_SQL = /\b(?:FROM|INTO|UPDATE(?: OR \w+)?|JOIN|TABLE)\s+(?:\w+\.)?"?(\w+)/g;

/** A path without its extension, which is how imports name a module. */
export const moduleOf = (path) => path.replace(/\.[jt]sx?$/, '');

/**
 * What a file imports, in any of the ways that it can, the tables that its strings name, and where it uses a variable
 * named `fetch`. An import's `target` is a path from the repository's root or a package's name, and is absent when it
 * is only known at run time.
 */
export function readSource(file, text) {
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`${file} cannot be parsed: ${errors[0].message}`);
  const [imports, tables] = [[], []];
  /** Where the word `fetch` stands, and where it is only the name of a member or a type. */
  const [fetches, names] = [new Set(), new Set()];

  function addImport(source, traits) {
    const specifier = source.value ?? (source.quasis?.length === 1 ? source.quasis[0].value.cooked : undefined);
    imports.push({ offset: source.start, target: specifier && targetOf(file, specifier), ...traits });
  }
  function addDeclaration({ source, importKind, exportKind }) {
    if (source) addImport(source, { typeOnly: (importKind ?? exportKind) === 'type' });
  }
  function addTables(offset, string) {
    for (const [, name] of string.matchAll(TABLE_IN_SQL)) tables.push({ offset, name });
  }

  new Visitor({
    ImportDeclaration: addDeclaration,
    ExportNamedDeclaration: addDeclaration,
    ExportAllDeclaration: addDeclaration,
    TSImportType: ({ source }) => addImport(source, { typeOnly: true }),
    ImportExpression: ({ source }) => addImport(source, { dynamic: true }),
    CallExpression: ({ callee, arguments: [source] }) =>
      callee.name === 'require' && addImport(source, { dynamic: true }),
    Identifier: ({ name, start }) => name === 'fetch' && fetches.add(start),
    MemberExpression: ({ object, property }) => !/^global(This)?$/.test(object.name) && names.add(property.start),
    Property: ({ key, shorthand }) => !shorthand && names.add(key.start),
    ImportSpecifier: ({ local, imported }) => names.add(imported.start).add(local.start),
    TSPropertySignature: ({ key }) => names.add(key.start),
    TSMethodSignature: ({ key }) => names.add(key.start),
    TSTypeQuery: ({ exprName }) => names.add(exprName.start),
    Literal: ({ start, value }) => typeof value === 'string' && addTables(start, value),
    TemplateElement: ({ start, value }) => addTables(start, value.raw),
  }).visit(program);
  return { imports, tables, fetches: [...fetches].filter((offset) => !names.has(offset)) };
}

function targetOf(file, specifier) {
  if (specifier.startsWith('.')) return moduleOf(posix.join(posix.dirname(file), specifier));
  const alias = Object.keys(ALIASES).find((prefix) => specifier.startsWith(prefix));
  return alias ? posix.normalize(specifier.replace(alias, ALIASES[alias])) : specifier;
}
