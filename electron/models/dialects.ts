import type { LanguageModel } from 'ai';
import type { Effort } from '#shared/agents/request';
import type { JsonObject } from '#shared/json';
import type { Connection } from './connections';
import type { Protocol } from './providers';

interface Dialect {
  open(connection: Connection, model: string): Promise<LanguageModel>;
  /** An effort that the provider lacks becomes its nearest. */
  options(effort?: Effort): Record<string, JsonObject>;
}

// Strict mode refuses most schemas that people write; every reply is validated here anyway.
const chatCompletions = (effort?: Effort): JsonObject => ({
  strictJsonSchema: false,
  ...(effort && { reasoningEffort: effort }),
});

/** What differs between the providers' packages. Each is loaded when it is first used. */
export const DIALECTS: Record<Protocol, Dialect> = {
  openai: {
    open: async ({ baseUrl, key }, model) =>
      (await import('@ai-sdk/openai')).createOpenAI({ baseURL: baseUrl, apiKey: key }).chat(model),
    options: (effort) => ({ openai: chatCompletions(effort) }),
  },
  anthropic: {
    open: async ({ baseUrl, key }, model) =>
      (await import('@ai-sdk/anthropic')).createAnthropic({ baseURL: baseUrl, apiKey: key })(model),
    options: (effort) => ({
      anthropic: { ...(effort && { effort: effort === 'none' || effort === 'minimal' ? 'low' : effort }) },
    }),
  },
  google: {
    open: async ({ baseUrl, key }, model) =>
      (await import('@ai-sdk/google')).createGoogleGenerativeAI({ baseURL: baseUrl, apiKey: key })(model),
    options(effort) {
      const thinkingLevel = effort === 'none' ? 'minimal' : effort === 'xhigh' || effort === 'max' ? 'high' : effort;
      return { google: { ...(thinkingLevel && { thinkingConfig: { thinkingLevel } }) } };
    },
  },
  compatible: {
    open: async ({ baseUrl, key }, model) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        name: 'compatible',
        baseURL: baseUrl,
        apiKey: key,
        includeUsage: true,
        supportsStructuredOutputs: true,
      })(model),
    options: (effort) => ({ compatible: chatCompletions(effort) }),
  },
};
