import { asText, isJsonObject, type Json, type JsonObject, type JsonSchema, valueAt } from '#shared/json';

/** Past this depth a field is edited as JSON, which also ends a schema that refers to itself. */
const MOST_DEPTH = 8;

/** An `additional` one is not named by the schema, and is there because the draft holds it. */
export type Member = { name: string; shape: Shape; additional?: boolean };

type Control =
  | { kind: 'text'; multiline: boolean; trim: boolean; suggestions: string[] }
  | { kind: 'number'; integer: boolean }
  | { kind: 'boolean' }
  | { kind: 'choice'; options: { label: string; value: Json }[] }
  /** Their parts are made on demand, since a schema may refer to itself. */
  | { kind: 'list'; item(): Shape }
  | { kind: 'object'; members(draft?: Json): Member[] }
  | { kind: 'json' };

/** What a form needs to know about one schema. */
export type Shape = Control & {
  required: boolean;
  nullable: boolean;
  title?: string;
  description?: string;
  placeholder?: string;
  default?: Json;
};

export function shapeOf(root: JsonSchema, given: Json = root, required = true, depth = 0): Shape {
  const schema = flatten(root, given);
  return {
    ...(depth < MOST_DEPTH ? controlFor(root, schema, depth) : { kind: 'json' }),
    required,
    nullable: listOf(schema.type).includes('null'),
    title: textOf(schema.title),
    description: textOf(schema.description),
    placeholder: textOf(schema['x-placeholder']) ?? listOf(schema.examples).map(asText)[0],
    default: schema.default,
  };
}

function controlFor(root: JsonSchema, schema: JsonObject, depth: number): Control {
  const options = optionsOf(schema);
  if (options) return { kind: 'choice', options };
  const types = listOf(schema.type ?? (schema.properties && 'object')).filter((type) => type !== 'null');
  const type = types.length === 1 ? types[0] : undefined;
  if (type === 'string') {
    const suggestions = listOf(schema.examples).map(asText);
    return { kind: 'text', multiline: schema['x-multiline'] === true, trim: schema['x-trim'] === true, suggestions };
  }
  if (type === 'number' || type === 'integer') return { kind: 'number', integer: type === 'integer' };
  if (type === 'boolean') return { kind: 'boolean' };
  if (type === 'array' && !schema.prefixItems) {
    return { kind: 'list', item: () => shapeOf(root, schema.items ?? true, true, depth + 1) };
  }
  if (type === 'object' && (schema.properties || schema.additionalProperties === false)) {
    const members = (draft?: Json): Member[] => [
      ...namedMembers(root, schema, depth + 1),
      ...additionalMembers(root, schema, objectOf(draft), depth + 1),
    ];
    return { kind: 'object', members };
  }
  return { kind: 'json' };
}

function namedMembers(root: JsonSchema, schema: JsonObject, depth: number): Member[] {
  return Object.entries(objectOf(schema.properties))
    .filter(([, member]) => member !== false)
    .map(([name, member]) => ({ name, shape: shapeOf(root, member, listOf(schema.required).includes(name), depth) }));
}

/** Each counts as required, so that even an empty one is kept until it is removed. */
function additionalMembers(root: JsonSchema, schema: JsonObject, draft: JsonObject, depth: number): Member[] {
  // Whether a name fits a pattern is left to the check of the whole value.
  const allowed = schema.patternProperties
    ? true
    : (schema.additionalProperties ?? schema.unevaluatedProperties ?? true);
  return Object.entries(draft).flatMap(([name, value]) => {
    if (allowed === false || memberOf(schema.properties, name) !== undefined) return [];
    const declared = shapeOf(root, allowed, true, depth);
    const shape = declared.kind === 'json' && typeof value === 'string' ? shapeOf({ type: 'string' }) : declared;
    const blank = shape.kind === 'text' ? { default: '' } : { nullable: shape.nullable || shape.kind === 'json' };
    return [{ name, shape: { ...shape, ...blank, title: name }, additional: true }];
  });
}

function optionsOf(schema: JsonObject): { label: string; value: Json }[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => ({ label: asText(value), value }));
  const branches = listOf(schema.oneOf ?? schema.anyOf ?? schema).map(objectOf);
  const options = branches.flatMap(({ title, const: value }) =>
    value === undefined ? [] : [{ label: textOf(title) ?? asText(value), value }],
  );
  return options.length > 0 && options.length === branches.length ? options : undefined;
}

/** Folds `$ref`, `allOf` and "this or null" into one schema. `open` holds the references being followed. */
function flatten(root: JsonSchema, given: Json, open: string[] = []): JsonObject {
  const { $ref, allOf, ...own } = objectOf(given);
  const parts = listOf(allOf).map((part) => flatten(root, part, open));
  if (typeof $ref === 'string' && /^#(\/|$)/.test($ref) && !open.includes($ref)) {
    parts.unshift(flatten(root, valueAt(root, decodeURIComponent($ref.slice(1))) ?? true, [...open, $ref]));
  }
  const branches = listOf(own.anyOf ?? own.oneOf);
  const [only, ...others] = branches.filter((branch) => objectOf(branch).type !== 'null');
  if (branches.length === 2 && only !== undefined && others.length === 0) {
    const branch = flatten(root, only, open);
    parts.push({ ...branch, ...(branch.type !== undefined && { type: [...listOf(branch.type), 'null'] }) });
  }
  return [...parts, own].reduce(merge);
}

function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged: JsonObject = { ...base, ...over, required: [...listOf(base.required), ...listOf(over.required)] };
  if (base.properties && over.properties) {
    const added = Object.entries(objectOf(over.properties)).map(([name, member]) => {
      const earlier = memberOf(base.properties, name);
      return [name, earlier === undefined ? member : { allOf: [earlier, member] }];
    });
    merged.properties = { ...objectOf(base.properties), ...Object.fromEntries(added) };
  }
  return merged;
}

/** `from_ref` and `fromRef` both read "From ref". */
export function humanize(name: string): string {
  const words = name
    .replace(/[_-]+/g, ' ')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1) || name;
}

export const memberOf = (value: Json | undefined, name: string): Json | undefined =>
  isJsonObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => (value === undefined ? [] : Array.isArray(value) ? value : [value]);
const textOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value ? value : undefined;
