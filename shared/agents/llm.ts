import type { Json, JsonSchema } from '../json';
import type { Place } from '../run-context';
import {
  type Effects,
  type ModelMessage,
  type ModelOptions,
  type ModelReply,
  type Prompt,
  requestModel,
  within,
} from './request';
import { type Reader, readOrRepair, schemaReader } from './structured';

export type LlmOptions = ModelOptions & { prompt: Prompt; schema?: JsonSchema };

/** One request with no tools. Gives the text, or with a schema the validated value, after at most one repair. */
export function llm(context: Effects, place: Place, options: LlmOptions & { schema?: undefined }): Promise<string>;
export function llm(context: Effects, place: Place, options: LlmOptions): Promise<Json>;
export async function llm(context: Effects, place: Place, options: LlmOptions): Promise<Json> {
  if (options.schema !== undefined) return askModel(context, place, { ...options, read: schemaReader(options.schema) });
  const messages: ModelMessage[] = [{ role: 'user', content: options.prompt }];
  return (await requestModel(context, within(place, 'request'), { ...options, messages })).text;
}

/** `llm` with the caller's own way to read the reply, and number of repairs. */
export async function askModel<Value>(
  context: Effects,
  place: Place,
  { prompt, read, repairs, ...options }: LlmOptions & { read: Reader<Value>; repairs?: number },
): Promise<Value> {
  let messages: ModelMessage[] = [];
  function ask(at: Place, more: ModelMessage[]): Promise<ModelReply> {
    messages = [...messages, ...more];
    return requestModel(context, at, { ...options, messages });
  }
  const reply = await ask(within(place, 'request'), [{ role: 'user', content: prompt }]);
  return readOrRepair(place, { ask, reply, read, attempts: repairs });
}
