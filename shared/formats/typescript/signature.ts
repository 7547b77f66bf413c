// What a function takes, as a schema, and what its doc comment says. Entry points and agents' tools are read alike.
import type { Node, ObjectPattern } from '@babel/types';
import { isJsonObject, type Json, type JsonObject } from '../../json';
import type { Reading } from './reading';
import { type Doc, docOf, inOneLine, parameterDocs } from './syntax/comments';
import { annotationOf, type FunctionNode, isAssertion, nameIn, withoutAssertions } from './syntax/nodes';
import { closest } from './syntax/walk';
import { schemaOf } from './types/schema';
import { withDefault } from './types/tags';
import { type Field, type Lazy, membersOf, type Type, type TypeOf, Unreadable, without } from './types/type';

export interface Signature {
  schema: JsonObject;
  /** The fields that are its parameters, in order, when it does not take them as one object. */
  positional?: string[];
}

type Parameter = { node: Node; pattern: Node; fallback?: Node; type: Lazy };

/** The comment on the function, or on the variable, property or export that holds it. */
export function docOfFunction({ project }: Reading, node: FunctionNode): Doc | undefined {
  const holds = (outer: Node): boolean => isAssertion(outer) || /^(Variable|Export|ObjectProperty)/.test(outer.type);
  const { visit } = project.placeOf(node);
  const documented = closest(visit, (at) => !!docOf(at.node) || !at.parent || !holds(at.parent.node));
  return documented && docOf(documented.node);
}

/** Gives nothing when it has reported why. An entry point is always given one object. */
export function signatureOf(reading: Reading, node: FunctionNode, role: 'entry' | 'tool'): Signature | undefined {
  try {
    const parameters = parametersOf(reading, node);
    const [first, second] = parameters;
    const type = first && without(first.type(), 'undefined');
    const takesObject = type?.kind === 'object' && !second;
    const signature =
      role === 'entry' || takesObject || !first
        ? ofObject(reading, node, parameters)
        : ofList(reading, node, parameters);
    return { ...signature, schema: withParameterDocs(signature.schema, docOfFunction(reading, node)) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    reading.project.report(error.at, error.code, error.message);
    return undefined;
  }
}

function parametersOf(reading: Reading, owner: FunctionNode): Parameter[] {
  const { types } = reading;
  const written = owner.params.filter((parameter) => nameIn(parameter) !== 'this');
  return written.map((node, index) => {
    if (node.type === 'RestElement') throw new Unreadable(node, 'Rest parameters cannot be read. Name each one.');
    const [pattern, fallback] = node.type === 'AssignmentPattern' ? [node.left, node.right] : [node];
    const annotation = annotationOf(pattern);
    const type = (): Type => {
      if (annotation) return types.read(annotation, types.bind(owner, owner));
      return statedType(reading, owner, index) ?? inferredType(reading, pattern, fallback);
    };
    return { node, pattern, fallback, type };
  });
}

/** For `const main: Handler = (input) => …`, and for `satisfies`. */
function statedType({ project, types }: Reading, node: Node, index: number): Type | undefined {
  const parent = project.parentOf(node);
  const isStating = parent?.type === 'TSSatisfiesExpression' || parent?.type === 'TSAsExpression';
  const stated = isStating ? parent.typeAnnotation : parent?.type === 'VariableDeclarator' && annotationOf(parent.id);
  const type = stated ? types.read(stated) : undefined;
  return type?.kind === 'function' ? type.parameters[index]?.() : undefined;
}

/** With no annotation, the defaults say it, as they do to TypeScript. */
function inferredType(reading: Reading, pattern: Node, fallback: Node | undefined): Type {
  if (pattern.type === 'ObjectPattern' && pattern.properties.every(({ type }) => type === 'ObjectProperty')) {
    const fields = partsOf(reading, pattern).map(({ name, target, fallback: given, node }): [string, Field] => [
      name,
      { type: () => inferredType(reading, target, given), optional: given !== undefined, doc: docOf(node) },
    ]);
    return { kind: 'object', fields: new Map(fields) };
  }
  // A default of null says only that there may be none.
  if (fallback && fallback.type !== 'NullLiteral') return reading.types.values.widened(fallback);
  const remedy = 'Give the parameter one, as in ({ repo }: { repo: string }).';
  throw new Unreadable(pattern, `${reading.project.quote(pattern)} has no type. ${remedy}`, 'missing_type');
}

const ONE_OBJECT = 'A program is given one object, with a field for each input, as in ({ repo }: { repo: string }).';

function ofObject(reading: Reading, owner: FunctionNode, [first, ...others]: Parameter[]): Signature {
  const { project } = reading;
  const extra = others.find(({ pattern, fallback }) => !fallback && !('optional' in pattern && pattern.optional));
  if (extra) throw new Unreadable(extra.node, `This parameter would get nothing. ${ONE_OBJECT}`, 'invalid_entry');
  if (!first) return { schema: schemaOf(project, owner, { kind: 'object', fields: new Map() }) };
  const type = without(first.type(), 'undefined', 'null');
  const object: Type = type.kind === 'unknown' ? { kind: 'object', fields: new Map(), rest: () => type } : type;
  if (object.kind !== 'object') {
    const isChoice = membersOf(object).length > 1 && membersOf(object).every(({ kind }) => kind === 'object');
    const remedy = isChoice ? 'Put the choice in a field, as in ({ action }: { action: A | B }).' : ONE_OBJECT;
    throw new Unreadable(
      first.node,
      `The input cannot be ${isChoice ? 'a union' : 'of this type'}. ${remedy}`,
      'invalid_entry',
    );
  }
  const schema = schemaOf(project, first.node, object);
  const patterns = first.pattern.type === 'ObjectPattern' ? [first.pattern] : unpackings(owner, first.pattern);
  return {
    schema: patterns.reduce((current, pattern) => withDefaults(reading, current, partsOf(reading, pattern)), schema),
  };
}

function ofList(reading: Reading, owner: FunctionNode, parameters: Parameter[]): Signature {
  const parts = parameters.map(({ node, pattern, fallback, type }, index) => {
    const name = pattern.type === 'Identifier' ? pattern.name : `argument${index + 1}`;
    const optional = 'optional' in pattern && !!pattern.optional;
    return { name, node, target: pattern, fallback, field: { type, optional, doc: docOf(node) } };
  });
  const object: TypeOf<'object'> = { kind: 'object', fields: new Map(parts.map(({ name, field }) => [name, field])) };
  const schema = withDefaults(reading, schemaOf(reading.project, owner, object), parts);
  return { schema, positional: parts.map(({ name }) => name) };
}

/** The `const { limit = 20 } = input` statements of a function that takes `input` whole. */
function unpackings({ body }: FunctionNode, parameter: Node): ObjectPattern[] {
  const statements = body.type === 'BlockStatement' ? body.body : [];
  const declarators = statements.flatMap((one) => (one.type === 'VariableDeclaration' ? one.declarations : []));
  const isParameter = (node: Node): boolean => node.type === 'Identifier' && node.name === nameIn(parameter);
  return declarators.flatMap(({ id, init }) =>
    id.type === 'ObjectPattern' && init && isParameter(withoutAssertions(init)) ? [id] : [],
  );
}

type Part = { name: string; node: Node; target: Node; fallback?: Node };

function partsOf({ meanings }: Reading, { properties }: ObjectPattern): Part[] {
  return properties.flatMap((node) => {
    const name = node.type === 'ObjectProperty' ? meanings.keyOf(node.key, node.computed) : undefined;
    if (node.type !== 'ObjectProperty' || name === undefined) return [];
    const { value } = node;
    return {
      name,
      node,
      ...(value.type === 'AssignmentPattern' ? { target: value.left, fallback: value.right } : { target: value }),
    };
  });
}

/** A field with a default is optional. The function applies the default itself, so the schema only shows it. */
function withDefaults(reading: Reading, schema: JsonObject, parts: Part[]): JsonObject {
  const { project, constants } = reading;
  const { properties, required } = schema;
  if (!isJsonObject(properties) || !Array.isArray(required)) return schema;
  const fields = new Map(Object.entries(properties));
  for (const { name, node, target, fallback } of parts) {
    const field = fields.get(name);
    if (!isJsonObject(field)) {
      const message = `The type has no field "${name}", so no input can set it. Add it to the type.`;
      if (schema.additionalProperties === false) project.report(node, 'unknown_field', message, 'warning');
      continue;
    }
    const hint = inOneLine(docOf(node)?.text ?? '');
    const hinted = hint ? { description: hint, ...field } : field;
    const inner = target.type === 'ObjectPattern' ? withDefaults(reading, hinted, partsOf(reading, target)) : hinted;
    const value = constants.of(fallback);
    fields.set(name, value === undefined ? inner : withDefault(project, node, inner, value));
  }
  const defaulted = new Set<Json>(parts.flatMap(({ name, fallback }) => (fallback ? name : [])));
  return {
    ...schema,
    properties: Object.fromEntries(fields),
    required: required.filter((name) => !defaulted.has(name)),
  };
}

/** `@param repo` and `@param input.repo` describe a field that has no comment of its own. */
function withParameterDocs(schema: JsonObject, doc: Doc | undefined): JsonObject {
  const { properties } = schema;
  if (!isJsonObject(properties)) return schema;
  const docs = new Map([...parameterDocs(doc)].map(([name, text]) => [name.replace(/^[^.]*\./, ''), text]));
  const fields = Object.entries(properties).map(([name, field]) => {
    const description = docs.get(name);
    return [name, description && isJsonObject(field) ? { description, ...field } : field];
  });
  return { ...schema, properties: Object.fromEntries(fields) };
}
