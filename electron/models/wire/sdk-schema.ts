import { jsonSchema, type Schema } from 'ai';
import { asText, isJsonObject, type Json, type JsonObject } from '#shared/json';
import { isLarge, isNumeric } from '#shared/numbers';
import { disguise } from '../../base/exact-numbers';

/** A schema as the SDK takes it, with its large numbers exact. */
export const sdkSchema = (schema: JsonObject): Schema =>
  jsonSchema(disguise(largeChoicesInWords(schema) as JsonObject));

/** Google's package refuses a disguised number as the choice of an integer. Replies are checked by the real schema. */
function largeChoicesInWords(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(largeChoicesInWords);
  if (!isJsonObject(schema)) return schema;
  const mapped = Object.fromEntries(Object.entries(schema).map(([key, part]) => [key, largeChoicesInWords(part)]));
  const { enum: listed, const: only = null, description = '', ...rest } = mapped;
  const choices = Array.isArray(listed) ? listed : [only];
  if (!choices.some((choice) => isNumeric(choice) && isLarge(choice))) return mapped;
  return { ...rest, description: `${asText(description)} One of ${asText(choices)}.`.trim() };
}
