import type { JsonSchema } from '#shared/json';
import { Failure } from '../core';
import { checkArgument, invalidArguments } from './arguments';

type Issue = { readonly message: string; readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] };

/** What zod, ArkType and Valibot have in common: https://standardschema.dev */
interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly vendor: string;
    readonly types?: { readonly output: Output };
    validate(value: unknown): Validated | Promise<Validated>;
    readonly jsonSchema?: { input(options: { target: string }): Record<string, unknown> };
  };
}

type Validated = { readonly value?: unknown; readonly issues?: readonly Issue[] };

/** A JSON Schema, or a schema of a library such as zod. */
export type Schema = StandardSchema | { readonly [keyword: string]: unknown };

/** The type of the values that a schema accepts. A JSON Schema must be written in place, or `as const`. */
export type Infer<S> = 0 extends 1 & S ? S : S extends StandardSchema<infer Output> ? Output : FromJsonSchema<S>;

type FromJsonSchema<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : S extends { type: infer Name }
      ? FromTypeName<Name extends readonly (infer Each)[] ? Each : Name, S>
      : S extends { anyOf: readonly (infer Option)[] } | { oneOf: readonly (infer Option)[] }
        ? FromJsonSchema<Option>
        : unknown;

type FromTypeName<Name, S> = Name extends keyof Scalars
  ? Scalars[Name]
  : Name extends 'array'
    ? (S extends { items: infer Item } ? FromJsonSchema<Item> : unknown)[]
    : Name extends 'object'
      ? FromObjectSchema<S>
      : unknown;

type Scalars = { string: string; number: number; integer: number; boolean: boolean; null: null };

type FromObjectSchema<S> = S extends { properties: infer Properties }
  ? FromProperties<Properties, S extends { required: readonly (infer Name)[] } ? Name : never>
  : Record<string, S extends { additionalProperties: infer Value } ? FromJsonSchema<Value> : unknown>;

type FromProperties<Properties, Needed> = Flat<
  { -readonly [Name in keyof Properties & Needed]: FromJsonSchema<Properties[Name]> } & {
    -readonly [Name in Exclude<keyof Properties, Needed>]?: FromJsonSchema<Properties[Name]>;
  }
>;

/** Shows as one object in a hover. */
export type Flat<Value> = { [Name in keyof Value]: Value[Name] } & {};

export const isStandard = (schema: unknown): schema is StandardSchema => '~standard' in Object(schema);

const SHAPING = ['type', 'properties', 'items', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', '$ref'];

export function toJsonSchema(caller: string, schema: Schema | undefined): JsonSchema | undefined {
  if (schema === undefined) return undefined;
  if (!isStandard(schema)) {
    checkArgument(caller, 'a schema', schema, 'object');
    // The validator would ignore what it does not know, and so accept any answer.
    const bare = Object.keys(schema).find((name) => isStandard(schema[name]));
    if (bare) throw invalidArguments(caller, `"${bare}" is a schema inside a plain object. Wrap all in z.object().`);
    if (Object.keys(schema).length > 0 && !SHAPING.some((keyword) => keyword in schema)) {
      const example = "{ type: 'object', properties: { name: { type: 'string' } }, required: ['name'] }";
      throw invalidArguments(caller, `this is not a JSON Schema, since it has no type. Write one like ${example}.`);
    }
    return schema as JsonSchema;
  }
  const { vendor, jsonSchema } = schema['~standard'];
  if (!jsonSchema) {
    const remedy = "Use zod 4.2 or later (not zod/mini), or Valibot's toStandardJsonSchema(), or write a JSON Schema.";
    throw invalidArguments(caller, `this ${vendor} schema cannot describe itself as JSON Schema. ${remedy}`);
  }
  try {
    const { $schema: _, ...converted } = jsonSchema.input({ target: 'draft-2020-12' });
    return converted as JsonSchema;
  } catch (error) {
    const { message } = error as Error;
    const remedy = /\bDate\b/.test(message) ? ' For a date, write z.iso.date() or z.iso.datetime().' : '';
    throw invalidArguments(caller, `the schema must describe JSON. ${message}.${remedy}`);
  }
}

function describeIssue({ message, path = [] }: Issue): string {
  const place = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
  return place ? `${place}: ${message}` : message;
}

/** The host has checked the JSON Schema. This adds what only the schema's library knows: refinements and transforms. */
export async function refine(schema: Schema | undefined, answer: unknown, code = 'invalid_output'): Promise<unknown> {
  if (!isStandard(schema)) return answer;
  const { value, issues } = await schema['~standard'].validate(answer);
  if (!issues) return value;
  throw new Failure(code, `The value does not fit the schema. ${issues.map(describeIssue).join('. ')}.`);
}
