import { isFailure, messageOf } from '#shared/failure';
import {
  asText,
  canonicalJson,
  isJsonObject,
  type Json,
  type JsonSchema,
  parseJson,
  stringifyJson,
} from '#shared/json';
import { DECIMAL, isWhole, numberProblem, readNumber } from '#shared/numbers';
import { type SchemaIssue, schemaIssues } from '#shared/schema';
import { memberOf, type Shape, shapeOf } from './shape';

/**
 * What has been entered, which can be stored even when it is not yet a value. Every value is a draft of itself.
 * Beyond that, a number may be the text that was typed, `{$json}` holds typed JSON, null is a field that was
 * cleared, and undefined is one that is untouched and so shows its default.
 */
export type Draft = Json | undefined;

export type Path = (string | number)[];

/** Messages by `pathKey`. */
export type Errors = ReadonlyMap<string, string>;

export const pathKey = (path: Path): string => JSON.stringify(path.map(String));

export const orDefault = (shape: Shape, draft: Draft): Draft => (draft === undefined ? shape.default : draft);

export const typedText = (draft: Draft): string => (draft === undefined || draft === null ? '' : asText(draft));

export const isJsonDraft = (draft: Draft): boolean => typeof memberOf(draft, '$json') === 'string';

export function jsonText(draft: Draft): string {
  if (isJsonDraft(draft)) return typedText(memberOf(draft, '$json'));
  return draft === undefined || draft === null ? '' : stringifyJson(draft, 2);
}

export function chosenPosition(options: { value: Json }[], draft: Draft): number {
  return draft === undefined ? -1 : options.findIndex(({ value }) => canonicalJson(value) === canonicalJson(draft));
}

/** `value` holds only what the form shows, and satisfies the schema exactly when there are no errors. */
export function readDraft(
  schema: JsonSchema,
  draft: Draft,
  refused: SchemaIssue[] = [],
): { value: Json; errors: Errors } {
  const reading: Reading = { errors: new Map(), fields: new Set() };
  const shape = shapeOf(schema);
  const value = read(shape, draft, [], reading) ?? null;
  for (const { path, message } of [...issuesOf(schema, value), ...refused]) {
    // An issue inside a JSON field, or about a member that has no field, goes to the nearest field above it.
    let length = path.length;
    while (!reading.fields.has(pathKey(path.slice(0, length)))) length--;
    const key = pathKey(path.slice(0, length));
    const inner = path.slice(length).join('.');
    if (!reading.errors.has(key)) reading.errors.set(key, inner ? `${inner}: ${message}` : message);
  }
  return { value, errors: reading.errors };
}

function issuesOf(schema: JsonSchema, value: Json): { path: string[]; message: string }[] {
  try {
    // "No subschema matches" says less than the issues that come with it.
    const vagueness = ({ message }: { message: string }): number => Number(message.includes('subschema'));
    return schemaIssues(schema, value).toSorted((a, b) => vagueness(a) - vagueness(b));
  } catch (error) {
    return [{ path: [], message: `The input cannot be checked against its schema: ${messageOf(error)}` }];
  }
}

type Reading = { errors: Map<string, string>; fields: Set<string> };
type Entry = { value?: Json; error?: string };

function read(shape: Shape, given: Draft, path: Path, reading: Reading): Json | undefined {
  reading.fields.add(pathKey(path));
  const draft = orDefault(shape, given);
  const entry = isJsonDraft(draft) ? readJson(jsonText(draft)) : readControl(shape, draft, path, reading);
  const { value, error } = entry.value === undefined && !entry.error ? blank(shape, path) : entry;
  if (error) reading.errors.set(pathKey(path), error);
  return value;
}

function blank(shape: Shape, path: Path): Entry {
  if (!shape.required) return {};
  if (shape.kind === 'json' && path.length === 0) return { value: {} };
  if (shape.default === '') return { value: '' };
  return shape.nullable ? { value: null } : { error: 'This is required.' };
}

function readControl(shape: Shape, draft: Draft, path: Path, reading: Reading): Entry {
  switch (shape.kind) {
    case 'text':
      return { value: (shape.trim ? typedText(draft).trim() : typedText(draft)) || undefined };
    case 'number':
      return parseNumber(typedText(draft), shape.integer);
    case 'boolean':
      return typeof draft === 'boolean' || shape.required ? { value: draft === true } : {};
    case 'choice':
      return { value: shape.options[chosenPosition(shape.options, draft)]?.value };
    case 'json':
      return { value: draft ?? undefined };
    case 'list': {
      const items = Array.isArray(draft) ? draft : [];
      const value = items.map((item, index) => read(shape.item(), item, [...path, index], reading) ?? null);
      return value.length > 0 || shape.required || shape.default !== undefined ? { value } : {};
    }
    case 'object': {
      if (!isJsonObject(draft) && !shape.required) return {};
      const entries = shape
        .members(draft)
        .map(({ name, shape: member }) => [name, read(member, memberOf(draft, name), [...path, name], reading)]);
      return { value: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
    }
  }
}

function parseNumber(typed: string, integer: boolean): Entry {
  // An input method types full-width digits.
  const text = typed.normalize('NFKC').trim();
  if (text === '') return {};
  if (!DECIMAL.test(text)) return { error: 'Enter a number.' };
  const [value, error] = [readNumber(text), numberProblem(text)];
  if (error) return { error };
  return integer && !isWhole(value) ? { error: 'Enter a whole number.' } : { value };
}

function readJson(text: string): Entry {
  try {
    return text.trim() === '' ? {} : { value: parseJson(text) };
  } catch (error) {
    return { error: isFailure(error) ? error.message : `This is not valid JSON. ${messageOf(error)}` };
  }
}
