// One tool whose schema a provider dislikes makes it refuse the whole request. So a model is shown a plainer schema,
// which allows all that the real one does. A call is still checked against the real one.
import {
  asText,
  canonicalJson,
  isJsonObject,
  type Json,
  type JsonObject,
  type JsonSchema,
  valueAt,
} from '#shared/json';

/** References that refer to others can multiply without end. */
const MOST_EXPANSIONS = 500;

const HOLDS_ONE = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];
const HOLDS_LIST = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const HOLDS_NAMED = ['properties', 'patternProperties', 'dependentSchemas'];
const ABOUT_THE_DOCUMENT = ['$schema', '$id', '$anchor', '$defs', 'definitions', '$ref'];
const NOT_AT_THE_TOP = ['anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not', 'if', 'then', 'else'];

const asObject = (schema?: Json): JsonObject => (isJsonObject(schema) ? schema : {});
const asList = (list?: Json): Json[] => (Array.isArray(list) ? list : []);

const omit = (schema: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(schema).filter(([key]) => !keys.includes(key)));

const noting = (schema: JsonObject, note: string): JsonObject => ({
  ...schema,
  description: `${asText(schema.description ?? '')} ${note}`.trim(),
});

export type ObjectSchema = JsonObject & { properties: JsonObject; required?: string[] };

/** One object with properties, and no references. */
export const plainParameters = (parameters: JsonSchema): ObjectSchema => asOneObject(expand(parameters));

function expand(root: JsonSchema): JsonObject {
  let expansions = 0;

  function visit(given: Json, within: string[]): JsonObject {
    const schema = asObject(given);
    const members = Object.entries(omit(schema, ABOUT_THE_DOCUMENT));
    const own = Object.fromEntries(members.map(([key, value]) => [key, visitMember(key, value, within)]));
    return inCurrentDraft(typeof schema.$ref === 'string' ? merge(follow(schema.$ref, within), own) : own);
  }

  function visitMember(key: string, value: Json, within: string[]): Json {
    if (Array.isArray(value)) {
      return HOLDS_LIST.includes(key) || key === 'items' ? value.map((part) => visit(part, within)) : value;
    }
    if (!isJsonObject(value)) return value;
    if (HOLDS_ONE.includes(key)) return visit(value, within);
    if (!HOLDS_NAMED.includes(key)) return value;
    const allowed = Object.entries(value).filter(([, part]) => part !== false);
    return Object.fromEntries(allowed.map(([name, part]) => [name, visit(part, within)]));
  }

  function follow(reference: string, within: string[]): JsonObject {
    const target = asObject(lookUp(root, reference));
    const outline: JsonObject = typeof target.type === 'string' ? { type: target.type } : {};
    if (within.includes(reference)) return noting(outline, 'It has the same shape as the value that holds it.');
    return ++expansions > MOST_EXPANSIONS ? outline : visit(target, [...within, reference]);
  }

  return visit(root, ['#']);
}

/** Nothing is fetched, so a reference to another document allows any value. */
function lookUp(root: Json, reference: string): Json | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  try {
    return valueAt(root, decodeURIComponent(reference.slice(1)));
  } catch {
    return undefined;
  }
}

/** Anthropic refuses what only older drafts allow, and OpenAI an array that does not say what it holds. */
function inCurrentDraft(schema: JsonObject): JsonObject {
  const outdated = ['required', 'exclusiveMinimum', 'exclusiveMaximum'].filter(
    (key) => typeof schema[key] === 'boolean',
  );
  const { items, ...rest } = omit(schema, [...outdated, 'additionalItems']);
  if (Array.isArray(items)) return { ...rest, prefixItems: items, items: {} };
  const isArray = [rest.type].flat().includes('array');
  return isArray || items !== undefined ? { ...rest, items: asObject(items) } : rest;
}

const requiredOf = (schema: JsonObject): string[] => asList(schema.required).map(asText);

/** What holds for both. Where they say different things of one keyword, the second is kept. */
function merge(first: JsonObject, second: JsonObject): JsonObject {
  const [ours, theirs] = [asObject(first.properties), asObject(second.properties)];
  const properties = Object.keys({ ...ours, ...theirs }).map((name) => [
    name,
    merge(asObject(ours[name]), asObject(theirs[name])),
  ]);
  const required = [...new Set([...requiredOf(first), ...requiredOf(second)])];
  return {
    ...first,
    ...second,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  };
}

function asOneObject(schema: JsonObject): ObjectSchema {
  const flattened = (list?: Json): ObjectSchema[] =>
    asList(list)
      .map(asObject)
      .filter(({ type = 'object' }) => [type].flat().includes('object'))
      .map(asOneObject);
  const choices = [schema.anyOf, schema.oneOf].map(flattened).filter((forms) => forms.length > 0);
  const parts = [...flattened(schema.allOf), ...choices.map(anyOfForms)];
  const whole = [...parts, omit(schema, NOT_AT_THE_TOP)].reduce(merge);
  const merged = choices.map(describeForms).reduce(noting, whole);
  return { ...merged, type: 'object', properties: asObject(merged.properties) };
}

/** The properties of every form, of which those are required that every form requires. */
function anyOfForms(forms: ObjectSchema[]): JsonObject {
  const names = new Set(forms.flatMap(({ properties }) => Object.keys(properties)));
  const properties = [...names].map((name) => {
    const given = forms.map((form) => form.properties[name]).filter((variant) => variant !== undefined);
    const variants = [...new Map(given.map((variant) => [canonicalJson(variant), variant])).values()];
    return [name, variants.length === 1 ? variants[0] : { anyOf: variants }];
  });
  const required = forms.map(requiredOf).reduce((all, more) => all.filter((name) => more.includes(name)));
  return { properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

function describeForms(forms: ObjectSchema[]): string {
  const described = forms.map(({ properties, required = [] }) => {
    const members = [...new Set([...required, ...Object.keys(properties)])].map((name) => {
      const { const: only, enum: listed } = asObject(properties[name]);
      const values = only === undefined ? asList(listed) : [only];
      const value = values.length === 1 ? ` = ${canonicalJson(values[0] ?? null)}` : '';
      return `${name}${value}${required.includes(name) ? '' : ' (optional)'}`;
    });
    return `{${members.join(', ')}}`;
  });
  return `The arguments take one of these forms: ${described.join(' or ')}.`;
}
