import {
  type FinishReason,
  type LanguageModelMiddleware,
  type LanguageModelUsage,
  Output,
  streamText,
  type ToolSet,
  wrapLanguageModel,
} from 'ai';
import type { ModelReply, ModelRequest, ToolCall } from '#shared/agents/request';
import { isJsonObject } from '#shared/json';
import { disguiseText, reveal } from '../base/exact-numbers';
import { DIALECTS } from './dialects';
import { type Images, systemText, toSdkMessage, wireName } from './messages';
import type { Route } from './routing';
import { sdkSchema } from './sdk-schema';
import { cappedReply } from './size-cap';

// The SDK would print these on stdout, which belongs to `--json`.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** What a request can do without when a model does not support it. */
export type Extra = 'effort' | 'temperature' | 'schema';

export interface ExchangeOptions {
  images: Images;
  without: Extra[];
  signal: AbortSignal;
  /** All the text so far. */
  onText(text: string): void;
}

export type Exchange = Pick<ModelReply, 'text' | 'toolCalls' | 'echo'> & {
  finishReason: FinishReason;
  tokens: LanguageModelUsage;
};

/** One streamed HTTP request. Throws whatever the SDK reports. */
export async function exchange(route: Route, request: ModelRequest, options: ExchangeOptions): Promise<Exchange> {
  const { images, without, signal, onText } = options;
  const dialect = DIALECTS[route.connection.provider.protocol];
  const result = streamText({
    model: wrapLanguageModel({
      model: await dialect.open(route.connection, route.model),
      middleware: [exactArguments, cappedReply],
    }),
    system: systemText(request),
    messages: request.messages.map((message) => toSdkMessage(message, images)),
    tools: toolSet(request),
    output: without.includes('schema') ? undefined : enforcedOutput(request),
    temperature: without.includes('temperature') ? undefined : request.temperature,
    providerOptions: dialect.options(without.includes('effort') ? undefined : request.effort),
    abortSignal: signal,
    maxRetries: 0,
    onError: () => {},
  });

  const names = new Map(request.tools?.map(({ name }) => [wireName(name), name]));
  const toolCalls: ToolCall[] = [];
  let text = '';
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') {
      text += part.text;
      onText(text);
    } else if (part.type === 'tool-call') {
      toolCalls.push({
        id: part.toolCallId,
        name: names.get(part.toolName) ?? part.toolName,
        arguments: reveal(part.input),
      });
    }
  }
  signal.throwIfAborted();
  if ((await result.rawFinishReason) === undefined) throw new Error('The reply broke off before its end.');

  const ending = { text, finishReason: await result.finishReason, tokens: await result.usage };
  if (toolCalls.length === 0) return ending;
  const [said] = (await result.response).messages;
  const isSigned = Array.isArray(said?.content) && said.content.some(hasProviderData);
  return { ...ending, toolCalls, ...(isSigned && { echo: reveal(said.content) }) };
}

/** Steps in before the SDK parses the arguments of a tool call. */
const exactArguments: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream();
    const disguised: typeof stream = stream.pipeThrough(
      new TransformStream({
        transform: (part, output) =>
          output.enqueue(part.type === 'tool-call' ? { ...part, input: disguiseText(part.input) } : part),
      }),
    );
    return { ...rest, stream: disguised };
  },
};

const hasProviderData = (part: object): boolean => 'providerOptions' in part && part.providerOptions !== undefined;

/** The tools have no `execute`: the SDK only reports calls, and the run makes them through its journal. */
function toolSet({ tools }: ModelRequest): ToolSet | undefined {
  if (!tools?.length) return undefined;
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      wireName(name),
      {
        description,
        inputSchema: sdkSchema({ type: 'object', ...(isJsonObject(parameters) && parameters) }),
      },
    ]),
  );
}

/** Providers enforce only an object's schema, and on some that would stop the model from calling tools. */
function enforcedOutput({ schema, tools }: ModelRequest): ReturnType<typeof Output.object> | undefined {
  if (tools?.length || !isJsonObject(schema) || schema.type !== 'object' || !schema.properties) return undefined;
  return Output.object({ schema: sdkSchema(schema) });
}
