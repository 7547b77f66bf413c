// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import ts from 'typescript';
import { expect, test } from 'vitest';
import { readProgram, withField } from '#test/typescript-reading';

const DECLARED = `
  interface Base { a: string; b?: number }
  interface Open { a: string; [key: string]: string }
  interface Bag extends Record<string, unknown> { a: string }
  interface Accessed { get a(): string; set a(value: string) }
  type Action = { kind: 'add'; n: number } | { kind: 'drop'; id: string };
  type DeepPartial<T> = { [K in keyof T]?: DeepPartial<T[K]> };
  type Nullable<T> = { [K in keyof T]: T[K] | null };
  type Flat<T> = { [K in keyof T]: T[K] } & {};
  type Mutable<T> = { -readonly [K in keyof T]: T[K] };
  type Some<T, K extends keyof T> = { [P in K]: T[P] };
  type OneOf<T> = { [K in keyof T]-?: Required<Pick<T, K>> }[keyof T];
  type Loosen<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;
  enum Color { Red = 'red', Blue = 'blue' }
  enum Color { Green = 'green' }
  enum Flag { A = 1 << 0, B = 1 << 1, Both = A | B, Next }
  const SIZES = { small: 's', large: 'l' } as const;
  const NESTED = { a: { kind: 'x' }, list: ['p', 'q'] } as const;
  const LOOSE = { n: 1, on: true, list: ['a'], mixed: [1, 'a'], color: Color.Red, big: -1n, none: null };
  const PLANS = [{ id: 'free' }, { id: 'pro' }] as const;
  const ONE = 'one', ALIAS = ONE, TYPED: string = 'a', VIA = TYPED, CAST = ONE as string, FIXED = 'f' as const;
  let LET = 'one';
  const SUM = 1 + 2, JOINED = 'a' + 'b', FILLED = \`a\${ONE}\`, INNER = NESTED.list, FIRST = PLANS[0].id;
  const FROZEN = Object.freeze({ a: 'x', deep: { b: 1 } }), FROZEN_LIST = Object.freeze(['a', 'b'] as const);
  const HELD = { ONE, FIXED }, KEPT = [ONE, LET] as const, MORE = [...LOOSE.list, 1];
  const plain = { a: 'x' }, SPREAD = { ...plain, b: 'y', ...SIZES } as const;
  const MODES = { mode: 'a' } satisfies { mode: 'a' | 'b' }, SURE = { mode: 'a' } as const satisfies object;
  const CONFIG: { mode: 'a' | 'b'; n?: number } = { mode: 'a' }, MODE = CONFIG.mode, { mode: TAKEN } = CONFIG;`;

const lines = (text) => text.trim().split(/\n\s*/);

const READ = lines(`
  DeepPartial<{ a: string; n: { b: number[]; c: [1, boolean] } }>
  Nullable<Base>
  Flat<Base & { c: 1 }>
  Flat<Action>
  Flat<Open>
  Mutable<readonly string[]>
  Some<Base, 'b'>
  { [K in 'b']: Base[K] }
  OneOf<Base>
  Loosen<Base, 'a'>
  Partial<Action>
  Partial<Record<Color, number>>
  Required<{ a?: string | undefined; b: null }>
  Bag
  Accessed
  Open[string]
  Base[keyof Base]
  [string, number?, ...boolean[]]
  [string, number][number]
  Color
  Flag
  keyof typeof Color
  Exclude<Color, Color.Red>
  Exclude<boolean, true>
  Extract<boolean | 'a', true>
  Exclude<'a' | 1 | null, {}>
  Exclude<1 | 1n, 1>
  Exclude<string | string[], string[]>
  Extract<Action | string | null, { kind: 'add' }>
  Extract<'on_a' | 'b', \`on_\${string}\`>
  \`is-\${boolean}\`
  Capitalize<keyof Base>
  bigint | Date | null
  (typeof SIZES)[keyof typeof SIZES]
  (typeof PLANS)[number]['id']
  (typeof INNER)[number]
  (typeof FROZEN_LIST)[number]
  keyof typeof MODES
  ${'NESTED.a.kind LOOSE ALIAS VIA CAST LET SUM JOINED FILLED FIRST FROZEN HELD KEPT MORE SPREAD SURE MODE CONFIG.n'.replace(/(\S+) ?/g, 'typeof $1\n')}`);

const REFUSED = lines(`
  typeof MODES
  typeof TAKEN
  string & number
  { a: string } & { a: number }
  Omit<Action, 'kind'>
  Extract<string | Date, object>
  { [key: number]: 1; [key: \`a\${string}\`]: 2 }`);

/** Both a type and a schema are brought to this form: the sorted ways that a value may be, without `undefined`. */
const either = (ways) => [...new Set(ways.flat())].sort().join(' | ');
const fieldsIn = (fields, rest) => `{${[...fields.sort(), ...(rest ? [`*: ${rest}`] : [])].join('; ')}}`;

function waysOfType(checker, type) {
  const form = (part) => either(waysOfType(checker, part));
  if (type.isUnion()) return type.types.flatMap((member) => waysOfType(checker, member));
  if (type.flags & ts.TypeFlags.Undefined) return [];
  if (type.flags & ts.TypeFlags.BigIntLiteral) return [checker.typeToString(type)];
  if (type.isLiteral()) return [JSON.stringify(type.value)];
  if (checker.isArrayType(type)) return [`[...${form(checker.getTypeArguments(type)[0])}]`];
  if (checker.isTupleType(type)) {
    const mark = (at) =>
      type.target.elementFlags[at] & ts.ElementFlags.Rest ? '...' : at < type.target.minLength ? '' : '?';
    return [`[${checker.getTypeArguments(type).map((item, at) => mark(at) + form(item))}]`];
  }
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || type.symbol?.name === 'Date')
    return [checker.typeToString(type)];
  const fields = type.getProperties().map((field) => {
    const own = checker.getTypeOfSymbol(field);
    const mayBeAbsent = checker.isTypeAssignableTo(checker.getUndefinedType(), own);
    return `${field.name}${mayBeAbsent ? '?' : ''}: ${form(own)}`;
  });
  const rest = type.getStringIndexType();
  return [fieldsIn(fields, rest && form(rest))];
}

function waysOfSchema(schema) {
  const form = (part) => either(waysOfSchema(part));
  const { type = 'unknown', 'x-type': own, items, prefixItems = [], minItems, properties, required } = schema;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap(waysOfSchema);
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => (own === 'bigint' ? `${value}n` : JSON.stringify(value)));
  return [type].flat().flatMap((one) => {
    if (one === 'boolean') return ['true', 'false'];
    if (one === 'array') {
      const fixed = prefixItems.map((item, at) => (at < minItems ? '' : '?') + form(item));
      return `[${[...fixed, ...(items ? [`...${form(items)}`] : [])]}]`;
    }
    if (one !== 'object') return one === 'null' ? one : (own ?? one);
    const fields = Object.keys(properties).map(
      (name) => `${name}${required.includes(name) ? '' : '?'}: ${form(properties[name])}`,
    );
    return fieldsIn(fields, schema.additionalProperties && form(schema.additionalProperties));
  });
}

function compile(text) {
  const options = {
    strict: true,
    target: ts.ScriptTarget.ES2020,
    lib: ['lib.es5.d.ts'],
    types: [],
    skipLibCheck: true,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === 'sample.ts' ? text : readFile(name));
  const program = ts.createProgram(['sample.ts'], options, host);
  const faults = program.getSemanticDiagnostics().map(({ messageText }) => messageText);
  return { checker: program.getTypeChecker(), statements: program.getSourceFile('sample.ts').statements, faults };
}

test('a type is read as the compiler reads it', async () => {
  const aliases = READ.map((type, index) => `export type T${index} = ${type};`);
  const { checker, statements, faults } = compile([DECLARED, ...aliases].join('\n'));
  expect(faults).toEqual([]);
  for (const [index, type] of READ.entries()) {
    const { definition, diagnostics } = await readProgram(withField(type, DECLARED));
    const compiled = checker.getTypeAtLocation(statements[statements.length - READ.length + index]);
    const read = definition ? either(waysOfSchema(definition.description.inputSchema.properties.x)) : diagnostics;
    expect.soft(read, type).toBe(either(waysOfType(checker, compiled)));
  }
});

test.each(REFUSED)('%s is refused, since it would be a guess', async (type) => {
  expect((await readProgram(withField(type, DECLARED))).diagnostics).toMatchObject([{ code: 'unreadable_type' }]);
});
