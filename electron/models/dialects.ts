import type { LanguageModel } from 'ai';
import type { Effort } from '#shared/agents/request';
import type { JsonObject } from '#shared/json';
import { type Connection, fetchInPlace } from './connections';
import type { Protocol } from './providers';

interface Dialect {
  open(connection: Connection, model: string): Promise<LanguageModel>;
  /** An effort that the provider lacks becomes its nearest. */
  options(effort?: Effort): Record<string, JsonObject>;
}

const reach = ({ baseUrl, key }: Connection): { baseURL: string; apiKey?: string; fetch: typeof fetch } => ({
  baseURL: baseUrl,
  apiKey: key,
  fetch: fetchInPlace,
});

// Strict mode refuses most schemas that people write; every reply is validated here anyway.
const chatCompletions = (effort?: Effort): JsonObject => ({
  strictJsonSchema: false,
  ...(effort && { reasoningEffort: effort }),
});

/** What differs between the providers' packages. Each is loaded when it is first used. */
export const DIALECTS: Record<Protocol, Dialect> = {
  openai: {
    open: async (connection, model) => (await import('@ai-sdk/openai')).createOpenAI(reach(connection)).chat(model),
    options: (effort) => ({ openai: chatCompletions(effort) }),
  },
  anthropic: {
    open: async (connection, model) => (await import('@ai-sdk/anthropic')).createAnthropic(reach(connection))(model),
    options: (effort) => ({
      anthropic: { ...(effort && { effort: effort === 'none' || effort === 'minimal' ? 'low' : effort }) },
    }),
  },
  google: {
    open: async (connection, model) =>
      (await import('@ai-sdk/google')).createGoogleGenerativeAI(reach(connection))(model),
    options(effort) {
      const thinkingLevel = effort === 'none' ? 'minimal' : effort === 'xhigh' || effort === 'max' ? 'high' : effort;
      return { google: { ...(thinkingLevel && { thinkingConfig: { thinkingLevel } }) } };
    },
  },
  compatible: {
    open: async (connection, model) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        name: 'compatible',
        ...reach(connection),
        includeUsage: true,
        supportsStructuredOutputs: true,
      })(model),
    options: (effort) => ({ compatible: chatCompletions(effort) }),
  },
};
