import type { ToolSet } from 'ai';
import type { ToolCall, ToolOffer } from '#shared/agents/request';
import { isJsonObject, type Json, type JsonObject } from '#shared/json';
import type { Wire } from '../faults/workarounds';
import { wireName } from './messages';
import { sdkSchema } from './sdk-schema';
import { plainParameters } from './tool-schema';

/** A request's tools, in a form that its provider takes. */
export interface Offers {
  /** They have no `execute`: the SDK only reports calls, and the run makes them through its journal. */
  tools: ToolSet | undefined;
  /** By the tools' names on the wire. */
  schemas: Map<string, JsonObject>;
  /** A call under the names that its tool knows. */
  restore(call: ToolCall): ToolCall;
}

/** Claude refuses a parameter such as `$filter` or `ids[]`. */
const nameForClaude = (name: string): string => (/^[\w.-]{1,64}$/.test(name) ? name : wireName(name));

const renamed = (object: JsonObject, rename: (name: string) => string): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [rename(name), value]));

export function offer(given: ToolOffer[], wire: Wire, model: string): Offers {
  const parameterName = wire === 'anthropic' || /claude/i.test(model) ? nameForClaude : (name: string) => name;
  const offers = new Map(
    given.map(({ name, description, parameters }) => {
      const { properties, required, ...rest } = plainParameters(parameters);
      const schema = {
        ...rest,
        properties: renamed(properties, parameterName),
        ...(Array.isArray(required) && { required: required.map(String).map(parameterName) }),
      };
      const ownNames = new Map(Object.keys(properties).map((own) => [parameterName(own), own]));
      return [wireName(name), { name, description, schema, ownNames }];
    }),
  );
  const tools = [...offers].map(([name, { description, schema }]) => [
    name,
    {
      description,
      // Google's package cuts a schema down to an older subset, so the dialect sends this one itself.
      inputSchema: sdkSchema(wire === 'google' ? { type: 'object' } : schema),
      // Unless told otherwise, the Responses API has the model fill in every optional parameter.
      ...(wire === 'responses' && { strict: false }),
    },
  ]);
  return {
    tools: tools.length > 0 ? Object.fromEntries(tools) : undefined,
    schemas: new Map([...offers].map(([name, { schema }]) => [name, schema])),
    restore(call) {
      const tool = offers.get(call.name);
      if (!tool) return call;
      const args: Json = call.arguments;
      const ownName = (name: string): string => tool.ownNames.get(name) ?? name;
      return { ...call, name: tool.name, arguments: isJsonObject(args) ? renamed(args, ownName) : args };
    },
  };
}
