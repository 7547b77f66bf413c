import type { JSONValue, wrapLanguageModel } from 'ai';
import type { Effort } from '#shared/agents/request';
import { disguisingResponses, revealingRequests } from '../base/exact-numbers';
import type { Connection } from './connections';
import type { Protocol } from './providers';

interface Dialect {
  open(connection: Connection, model: string): Promise<Parameters<typeof wrapLanguageModel>[0]['model']>;
  /** An effort that the provider lacks becomes its nearest. */
  options(effort?: Effort): Record<string, Record<string, JSONValue>>;
}

const reach = ({ baseUrl, key, http }: Connection): { baseURL: string; apiKey?: string; fetch: typeof fetch } => ({
  baseURL: baseUrl,
  apiKey: key,
  fetch: revealingRequests(http.fetch),
});

// Strict mode refuses most schemas that people write; every reply is validated here anyway.
const chatCompletions = (effort?: Effort): Record<string, JSONValue> => ({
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
    async open(connection, model) {
      const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
      const settings = reach(connection);
      // The others send a tool call's arguments as text. Here they are part of the response's own JSON.
      return createGoogleGenerativeAI({ ...settings, fetch: disguisingResponses(settings.fetch) })(model);
    },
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
