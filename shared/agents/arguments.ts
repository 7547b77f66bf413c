// Reads a model's sloppy arguments by the tool's schema. What could mean two things stays, for the tool to refuse.
import { canonicalJson, isJsonObject, type Json, type JsonObject, nestsDeeperThan, parseJson, valueAt } from '../json';
import { LIMITS } from '../limits';
import { isNumeric, isWhole } from '../numbers';
import { schemaIssues } from '../schema';
import type { ModelReply, ToolCall, ToolOffer } from './request';

/** Models that think in Python write these with a capital. */
const CAPITALIZED = new Map<string, Json>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

const ROOT_ID = 'https://repertoire.invalid/arguments';

/** Apply it before the reply is journaled, so that a replay, a consent and the tool all see the same call. */
export function mendToolCalls(reply: ModelReply, tools: ToolOffer[] = []): ModelReply {
  function mendCall(call: ToolCall): ToolCall {
    const written = call.arguments ?? null;
    const schema = tools.find(({ name }) => name === call.name)?.parameters ?? true;
    const mended = mendValue(asObject(written), schema);
    return canonicalJson(mended) === canonicalJson(written) ? call : { ...call, arguments: mended, written };
  }
  return reply.toolCalls ? { ...reply, toolCalls: reply.toolCalls.map(mendCall) } : reply;
}

function asObject(args: Json): Json {
  const read = typeof args === 'string' ? (args.trim() === '' ? null : readText(args)) : args;
  return read === null ? {} : isJsonObject(read) ? read : args;
}

/** The value as its schema asks for it, wherever there is only one way to read it so. A valid value never changes. */
export function mendValue(value: Json, schema: Json): Json {
  if (!isJsonObject(schema) || nestsDeeperThan(value, LIMITS.nesting)) return value;
  try {
    return createMender(schema)(value, schema);
  } catch {
    // A server's schema may refer to what it lacks, or to itself without end. The server then judges the value.
    return value;
  }
}

/** Nothing when the text is not JSON, or holds a number that would be rounded. */
function readText(text: string): Json | undefined {
  if (CAPITALIZED.has(text)) return CAPITALIZED.get(text);
  try {
    const value = parseJson(text);
    return nestsDeeperThan(value, LIMITS.nesting) ? undefined : value;
  } catch {
    return undefined;
  }
}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** Anything else may be a list that is empty, such as `{}`, or badly written, such as `a, b` or `ls -l`. */
function isOneItem(value: Json): boolean {
  if (typeof value === 'string') return /^[^\s,;|"'[{，、；]+$/.test(value);
  return isJsonObject(value) ? Object.keys(value).length > 0 : value !== null;
}

function typesOf(value: Json): string[] {
  if (isNumeric(value)) return isWhole(value) ? ['number', 'integer'] : ['number'];
  return [value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value];
}

function createMender(root: JsonObject): (value: Json, schema: Json) => Json {
  /** The part is set inside the root, so that its references lead where they did. */
  function fits(value: Json, part: Json): boolean {
    const whole = { ...root, $id: ROOT_ID, $defs: { ...(isJsonObject(root.$defs) && root.$defs), '-': part } };
    const schema = part === root ? root : { $ref: `${ROOT_ID}#/$defs/-`, $defs: { whole } };
    return schemaIssues(schema, value).length === 0;
  }

  /** The other schemas that a value must fit as well. */
  function conjuncts({ $ref, allOf }: JsonObject): Json[] {
    const isLocal = typeof $ref === 'string' && $ref.startsWith('#');
    return [...(isLocal ? [valueAt(root, decodeURIComponent($ref.slice(1))) ?? true] : []), ...listOf(allOf)];
  }

  const unions = ({ anyOf, oneOf }: JsonObject): Json[][] => [anyOf, oneOf].filter((union) => Array.isArray(union));

  function hasOwnType(value: Json, schema: JsonObject): boolean {
    const listed = 'const' in schema ? [schema.const ?? null] : schema.enum;
    const types = schema.type ?? (Array.isArray(listed) ? listed.flatMap(typesOf) : undefined);
    return types === undefined || typesOf(value).some((type) => [types].flat().includes(type));
  }

  /** Whether the schema takes some value of this one's type. */
  function takesType(value: Json, schema: Json): boolean {
    if (!isJsonObject(schema)) return schema !== false;
    const takes = (part: Json): boolean => takesType(value, part);
    return hasOwnType(value, schema) && conjuncts(schema).every(takes) && unions(schema).every((u) => u.some(takes));
  }

  function mend(value: Json, schema: Json): Json {
    if (takesType(value, schema)) return mendInside(value, schema);
    const read = typeof value === 'string' ? readText(value) : undefined;
    if (read !== undefined && takesType(read, schema)) return mendInside(read, schema);
    if (read === null || Array.isArray(value) || !takesType([], schema)) return value;
    const list = mendInside([value], schema, mendItem);
    return listOf(list).every(isOneItem) && fits(list, schema) ? list : value;
  }

  /** An item that was put in a list is not put in another. */
  function mendItem(value: Json, schema: Json): Json {
    return takesType([], schema) && !takesType(value, schema) ? value : mend(value, schema);
  }

  function mendInside(value: Json, schema: Json, mendMember = mend): Json {
    if (typeof value !== 'object' || value === null || !isJsonObject(schema)) return value;
    let mended: Json = Array.isArray(value)
      ? value.map((item, index) => mendMember(item, itemSchema(schema, index)))
      : mendMembers(value, schema);
    for (const part of conjuncts(schema)) mended = mendInside(mended, part, mendMember);
    for (const union of unions(schema)) {
      const branches = union.filter((branch) => takesType(value, branch));
      if (branches.length > 1 && branches.some((branch) => fits(mended, branch))) continue;
      const readings: Json[] = branches.flatMap((branch) => {
        const reading = mendInside(mended, branch, mendMember);
        return branches.length === 1 || fits(reading, branch) ? [reading] : [];
      });
      if (new Set(readings.map(canonicalJson)).size === 1) mended = readings[0] ?? mended;
    }
    return mended;
  }

  function mendMembers(value: JsonObject, schema: JsonObject): JsonObject {
    const members = Object.entries(value).flatMap(([name, member]): [string, Json][] => {
      const part = memberSchema(schema, name);
      const meansNothing =
        !takesType(member, part) && (typeof member === 'string' ? readText(member) : member) === null;
      const isAbsent = meansNothing && !takesType(null, part) && !listOf(schema.required).includes(name);
      return isAbsent ? [] : [[name, mend(member, part)]];
    });
    return Object.fromEntries(members);
  }

  return (value, schema) => (fits(value, schema) ? value : mend(value, schema));
}

/** Older drafts give a tuple as a list in `items`. */
function itemSchema({ prefixItems, items = true }: JsonObject, index: number): Json {
  return listOf(prefixItems ?? items)[index] ?? (Array.isArray(items) ? true : items);
}

function memberSchema({ properties, patternProperties, additionalProperties = true }: JsonObject, name: string): Json {
  if (isJsonObject(properties) && Object.hasOwn(properties, name)) return properties[name] ?? true;
  return patternProperties === undefined && additionalProperties !== false ? additionalProperties : true;
}
