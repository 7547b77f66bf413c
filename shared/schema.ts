import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import { type Json, type JsonSchema, pointerKeys } from './json';
import { withoutBigInts } from './schema-stand-ins';

export type SchemaIssue = { path: string[]; message: string };

/** These only announce that something beneath them failed, which has an issue of its own. */
const SUMMARY_KEYWORDS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'if', 'additionalProperties']);

/** What is wrong with a value under a JSON Schema (draft 2020-12). Nothing is coerced and no default is filled in. */
export function schemaIssues(schema: JsonSchema, value: Json): SchemaIssue[] {
  const plain = withoutBigInts(schema, value);
  const { errors } = new Validator(plain.schema as Schema, '2020-12', false).validate(plain.value);
  const explained = new Set(errors.filter(isSpecific).map((unit) => unit.instanceLocation));
  const isNoise = (unit: OutputUnit): boolean =>
    SUMMARY_KEYWORDS.has(unit.keyword) || (unit.keyword === 'false' && explained.has(unit.instanceLocation));
  const telling = errors.filter((unit) => !isNoise(unit));
  return (telling.length > 0 ? telling : errors).map((unit) => toIssue({ ...unit, error: plain.restore(unit.error) }));
}

function isSpecific({ keyword }: OutputUnit): boolean {
  return keyword !== 'false';
}

function toIssue({ keyword, instanceLocation, error }: OutputUnit): SchemaIssue {
  const path = pointerKeys(decodeURI(instanceLocation));
  const missing = keyword === 'required' ? /"(.*)"/s.exec(error)?.[1] : undefined;
  if (missing !== undefined) return { path: [...path, missing], message: 'This is required.' };
  if (keyword === 'false') return { path, message: 'This is not allowed here.' };
  return { path, message: error.replace(/^Instance type/, 'The type').replace(/^Instance/, 'The value') };
}

export function describeIssues(issues: SchemaIssue[]): string {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join(' ');
}
