import { valueAt } from '#shared/json';
import type { MockRequest, Rule } from '../request';
import { refusal, type Sent } from './refusal';

const COMBINERS = ['oneOf', 'anyOf', 'allOf'];
const GEMINI_KEYWORDS = [
  ...['type', 'format', 'title', 'description', 'nullable', 'enum', 'properties', 'required', 'items', 'anyOf'],
  ...['minItems', 'maxItems', 'minLength', 'maxLength', 'minimum', 'maximum', 'pattern', 'default', 'example'],
];

/** A schema, and each within it. */
function within(schema: Sent): Sent[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const named = ['properties', '$defs', 'definitions'].flatMap((key) => Object.values(schema[key] ?? {}));
  const others = ['items', 'prefixItems', 'additionalProperties', ...COMBINERS].flatMap((key) => schema[key] ?? []);
  return [schema, ...[...named, ...others].flatMap(within)];
}

const lacksItems = (schema: Sent) =>
  within(schema).some(({ type, items }) => [type].flat().includes('array') && !items);

const isOutdated = (schema: Sent) =>
  within(schema).some(({ items, required, exclusiveMinimum }) =>
    [Array.isArray(items), typeof required === 'boolean', typeof exclusiveMinimum === 'boolean'].includes(true),
  );

const dangles = (schema: Sent) => within(schema).some(({ $ref }) => $ref && !valueAt(schema, $ref.slice(1)));

const isFor = ({ provider, model }: MockRequest, vendor: string) =>
  provider === vendor || (provider === 'openrouter' && model.startsWith(`${vendor}/`));

export const openAiTools: Rule = (request) => {
  const tools: Sent[] = isFor(request, 'openai') ? (request.body.tools ?? []) : [];
  const complaints = tools.flatMap((tool, index) => {
    const { name, parameters: schema } = tool.function ?? tool;
    const invalid = `Invalid schema for function '${name}':`;
    return [
      !/^[\w-]{1,64}$/.test(name) && `Invalid 'tools[${index}].name': string does not match pattern.`,
      (schema.type !== 'object' || [...COMBINERS, 'enum', 'not'].some((key) => key in schema)) &&
        `${invalid} schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.`,
      !schema.properties && `${invalid} In context=(), object schema missing properties.`,
      lacksItems(schema) && `${invalid} array schema missing items.`,
      isOutdated(schema) && `${invalid} it is not valid under any of the given schemas.`,
      dangles(schema) && `${invalid} reference to component which was not found in the schema.`,
    ];
  });
  return refusal(
    tools.length > 128 &&
      `Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length ${tools.length} instead.`,
    ...complaints,
  );
};

export const anthropicTools: Rule = (request) => {
  const tools: Sent[] = isFor(request, 'anthropic') ? (request.body.tools ?? []) : [];
  return refusal(
    ...tools.flatMap((tool, index) => {
      const schema = tool.input_schema ?? tool.function.parameters;
      const place = `tools.${index}.custom.input_schema`;
      return [
        schema.type !== 'object' && `${place}.type: Input should be 'object'`,
        COMBINERS.some((key) => key in schema) &&
          `${place}: input_schema does not support oneOf, allOf, or anyOf at the top level`,
        Object.keys(schema.properties ?? {}).some((key) => !/^[\w.-]{1,64}$/.test(key)) &&
          `${place}.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'`,
        (isOutdated(schema) || dangles(schema)) &&
          `${place}: JSON schema is invalid. It must match JSON Schema draft 2020-12`,
      ];
    }),
  );
};

export const geminiTools: Rule = ({ wire, body }) => {
  const declarations: Sent[] = (wire === 'google' && body.tools?.[0].functionDeclarations) || [];
  return refusal(
    ...declarations.flatMap(({ parameters, parametersJsonSchema }, index) => {
      const place = `tools[0].function_declarations[${index}].parameters`;
      const keywords = within(parameters).flatMap((schema) => Object.keys(schema));
      const unknown = keywords.find((keyword) => !GEMINI_KEYWORDS.includes(keyword));
      return [
        parameters && parametersJsonSchema && `${place} must not be set when parameters_json_schema is set.`,
        unknown && `Invalid JSON payload received. Unknown name "${unknown}" at '${place}': Cannot find field.`,
        lacksItems(parameters) && `* GenerateContentRequest.${place}.items: missing field.`,
      ];
    }),
  );
};
