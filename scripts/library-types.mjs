// The library's declarations as one file that imports nothing. Most of its types are inferred from zod schemas, which
// `tsc --declaration` would leave as imports, so this asks the type checker what each type is and writes that out.
import { resolve } from 'node:path';
import { API, SymbolFlags, TypeFlags } from 'typescript7/sync';

const ENTRY = resolve('electron/library/index.ts');

export function libraryTypes() {
  const api = new API();
  try {
    const { options } = api.parseConfigFile(resolve('tsconfig.host.json'));
    const program = api.createProgram([ENTRY], options);
    return `// Generated from electron/library/index.ts.\n\n${declarationsOf(program).join('\n\n')}\n`;
  } finally {
    api.close();
  }
}

const indented = (text) => text.replace(/^/gm, '  ');
const block = (members) => `{\n${indented(members.join('\n'))}\n}`;
const definedPartsOf = (type) =>
  (type.isUnionType() ? type.getTypes() : [type]).filter(({ flags }) => !(flags & TypeFlags.Undefined));

function declarationsOf(program) {
  const { checker } = program.getProject();
  const exported = checker.getExportsOfModule(checker.getSymbolOfSourceFile(ENTRY)).map((alias) => {
    const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isType = symbol.flags & SymbolFlags.Type;
    const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    return { name: alias.name, symbol, type, parts: definedPartsOf(type) };
  });

  const isBuiltIn = (symbol) =>
    symbol?.flags & (SymbolFlags.Interface | SymbolFlags.Class) &&
    checker.resolveName(symbol.name, SymbolFlags.Type) === symbol;

  function commentOf(symbol) {
    const text = symbol.getDocumentationComment(checker);
    return text ? `/** ${text.replaceAll('\n', '\n * ')} */\n` : '';
  }

  /** Uses exported names where it can. The checker flattens unions, so a name is found by the parts that it covers. */
  function reference(type, { optional, declaring } = {}) {
    let parts = optional || !type.isUnionType() ? definedPartsOf(type) : type.getTypes();
    const names = [];
    for (const candidate of exported.toSorted((a, b) => b.parts.length - a.parts.length)) {
      if (candidate.name === declaring || !candidate.parts.every((part) => parts.includes(part))) continue;
      names.push(candidate.name);
      parts = parts.filter((part) => !candidate.parts.includes(part));
    }
    return [...names, ...parts.map(inFull)].join(' | ').replace('false | true', 'boolean') || 'undefined';
  }

  function inFull(type) {
    if (type.isErrorType()) throw new Error('A type of the library has an error. Run `npm run typecheck`.');
    if (!type.isObjectType() && !type.isIntersectionType()) return checker.typeToString(type);
    if (checker.isArrayType(type)) {
      const item = reference(checker.getTypeArguments(type)[0]);
      return /^\w+$/.test(item) ? `${item}[]` : `Array<${item}>`;
    }
    if (isBuiltIn(type.getSymbol())) {
      // Other type arguments, such as Uint8Array's, would not compile in earlier versions of TypeScript.
      const [argument] = /^(Promise|AsyncIterable)$/.test(type.getSymbol().name) ? checker.getTypeArguments(type) : [];
      return type.getSymbol().name + (argument ? `<${reference(argument)}>` : '');
    }
    const [call] = type.getCallSignatures();
    return call ? `${parametersOf(call)} => ${reference(call.getReturnType())}` : block(membersOf(type));
  }

  function field(symbol, optional) {
    return `${symbol.name}${optional ? '?' : ''}: ${reference(checker.getTypeOfSymbol(symbol), { optional })}`;
  }

  function parametersOf(signature) {
    const isOptional = ({ valueDeclaration }) => checker.isOptionalParameter(valueDeclaration.resolve());
    return `(${signature
      .getParameters()
      .map((parameter) => field(parameter, isOptional(parameter)))
      .join(', ')})`;
  }

  function property(symbol) {
    const modifier = checker.isReadonlySymbol(symbol) ? 'readonly ' : '';
    return `${commentOf(symbol)}${modifier}${field(symbol, symbol.flags & SymbolFlags.Optional)};`;
  }

  function membersOf(type) {
    const indexes = type
      .getIndexInfos()
      .map((index) => `[key: ${inFull(index.keyType)}]: ${reference(index.valueType)};`);
    return [...indexes, ...type.getProperties().map(property)];
  }

  function declaration({ name, symbol, type }) {
    if (symbol.flags & SymbolFlags.Function) {
      const overload = (call) =>
        `export declare function ${name}${parametersOf(call)}: ${reference(call.getReturnType())};`;
      return type.getCallSignatures().map(overload).join('\n');
    }
    if (symbol.flags & SymbolFlags.Class) {
      const [base] = type.getBaseTypes();
      const [create] = checker.getTypeOfSymbol(symbol).getConstructSignatures();
      const own = type.getProperties().filter((member) => !base.getProperty(member.name));
      const members = [`constructor${parametersOf(create)};`, ...own.map(property)];
      return `export declare class ${name} extends ${inFull(base)} ${block(members)}`;
    }
    if (type.isUnionType()) return `export type ${name} = ${reference(type, { declaring: name })};`;
    return `export interface ${name} ${inFull(type)}`;
  }

  return exported.map((each) => commentOf(each.symbol) + declaration(each));
}
