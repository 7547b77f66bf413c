import { dereference, type Schema } from '@cfworker/json-schema';
import { z } from 'zod';
import { messageOf } from '../../failure';
import { isJsonObject, type Json, type JsonSchema } from '../../json';
import { LIMITS } from '../../limits';
import { isNumeric, isWhole, type Numeric } from '../../numbers';
import { error, type Path, type Problem, pathText } from './problems';
import { shapeProblems } from './shape';

export const jsonSchema = z
  .custom<JsonSchema>((value) => typeof value === 'boolean' || isJsonObject(value), 'must be a JSON Schema')
  .meta({ type: ['object', 'boolean'] });

type Subschema = { schema: Schema; path: Path };

const CODE = 'invalid-schema';
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const isType = (value: unknown): boolean => typeof value === 'string' && TYPES.includes(value);
const number = z.custom<Numeric>(isNumeric, 'must be a number');
const count = z.custom<Numeric>(isWhole, 'must be a whole number').refine((value) => value >= 0, 'must be at least 0');
const pattern = z.string().refine(isPattern, 'must be a regular expression');

const ONE = ['items', 'contains', 'additionalProperties', 'propertyNames', 'unevaluatedItems', 'unevaluatedProperties'];
const ONE_IN_PLACE = ['not', 'if', 'then', 'else'];
const LISTS_IN_PLACE = ['allOf', 'anyOf', 'oneOf'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const SINGLES = [...ONE, ...ONE_IN_PLACE];
const LISTS = [...LISTS_IN_PLACE, 'prefixItems'];

const each = (keywords: string[], shape: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(keywords.map((keyword) => [keyword, shape]));

/** One level of draft 2020-12. Unknown keywords are tolerated, as the draft says. */
const keywords = z
  .looseObject({
    type: z.custom(
      (value) => (Array.isArray(value) ? value.length > 0 && value.every(isType) : isType(value)),
      `must be one of ${TYPES.join(', ')}, or a list of them`,
    ),
    enum: z.array(z.unknown()),
    required: z.array(z.string()),
    dependentRequired: z.record(z.string(), z.array(z.string())),
    pattern,
    multipleOf: number.refine((value) => value > 0, 'must be above 0'),
    ...each(['$ref', '$id', '$anchor', 'title', 'description', 'format'], z.string()),
    ...each(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], number),
    ...each(['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'], count),
    uniqueItems: z.boolean(),
    ...each(SINGLES, jsonSchema),
    ...each(LISTS, z.array(jsonSchema).min(1)),
    ...each(MAPS, z.record(z.string(), jsonSchema)),
    patternProperties: z.record(pattern, jsonSchema),
  })
  .partial();

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

/** Why values could not be checked against this schema. */
export function schemaProblems(schema: Json, path: Path): Problem[] {
  const malformed = [
    ...shapeProblems(jsonSchema, schema, path),
    ...subschemas(schema, path).flatMap((found) => shapeProblems(keywords, found.schema, found.path)),
  ];
  if (malformed.length === 0) return refProblems(structuredClone(schema), path);
  return malformed.map((problem) => ({ ...problem, code: CODE }));
}

function subschemas(schema: Json | undefined, path: Path): Subschema[] {
  if (!isJsonObject(schema)) return [];
  const nested = Object.entries(schema).flatMap(([keyword, value]) => {
    const at = [...path, keyword];
    if (SINGLES.includes(keyword)) return subschemas(value, at);
    if (LISTS.includes(keyword) && Array.isArray(value))
      return value.flatMap((item, index) => subschemas(item, [...at, index]));
    if (MAPS.includes(keyword) && isJsonObject(value))
      return Object.entries(value).flatMap(([name, item]) => subschemas(item, [...at, name]));
    return [];
  });
  return [{ schema, path }, ...nested];
}

function refProblems(root: Json, path: Path): Problem[] {
  let lookup: Record<string, Schema | boolean>;
  try {
    lookup = dereference(root as Schema);
  } catch (cause) {
    return [error(path, CODE, `${pathText(path)} cannot be used. ${messageOf(cause)}`)];
  }
  const targetOf = (schema: Schema): Schema | boolean | undefined => lookup[schema.__absolute_ref__ ?? ''];

  const heights = new Map<Schema, number>();

  /** How many schemas in a row apply to one and the same value. It is infinite round a loop. */
  function heightOf(schema: Schema | boolean | undefined, depth: number): number {
    if (typeof schema !== 'object') return 0;
    const known = depth > LIMITS.nesting ? Infinity : heights.get(schema);
    if (known !== undefined) return known;
    heights.set(schema, Infinity);
    const inPlace = [...ONE_IN_PLACE, ...LISTS_IN_PLACE].flatMap((keyword) => schema[keyword] ?? []);
    const height = [targetOf(schema), ...inPlace].reduce(
      (most, next) => Math.max(most, 1 + heightOf(next, depth + 1)),
      0,
    );
    heights.set(schema, height);
    return height;
  }

  const referring = subschemas(root, path).filter(({ schema }) => schema.$ref !== undefined);
  const dangling = referring.filter(({ schema }) => targetOf(schema) === undefined);
  const endless = referring.find(({ schema }) => heightOf(schema, 0) > LIMITS.nesting);
  const about = ({ schema, path: at }: Subschema, text: string): Problem =>
    error([...at, '$ref'], CODE, `"${schema.$ref}" ${text}`);
  return [
    ...dangling.map((found) => about(found, 'is not in this schema. Define it under $defs.')),
    ...(endless
      ? [about(endless, `leads into a loop, or through over ${LIMITS.nesting} schemas. Shorten the chain.`)]
      : []),
  ];
}
