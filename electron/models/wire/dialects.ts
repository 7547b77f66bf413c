import type { JSONValue, wrapLanguageModel } from 'ai';
import type { Effort } from '#shared/agents/request';
import { type JsonObject, parseJson, stringifyJson } from '#shared/json';
import { disguisingResponses, revealingRequests } from '../../base/exact-numbers';
import type { Wire, Workarounds } from '../faults/workarounds';
import type { Connection } from '../providers/connections';
import type { Route } from '../providers/routing';
import { gatherReasoning, withStandIns } from './chat-reasoning';

/** What decides the form of one request. `schemas` are those of its tools. */
export type Terms = Route & { effort?: Effort; workarounds: Workarounds; schemas: Map<string, JsonObject> };

interface Dialect {
  /** Under this key the package takes its options, and keeps its data. */
  key: string;
  open(terms: Terms): Promise<Parameters<typeof wrapLanguageModel>[0]['model']>;
  /** An effort that the provider lacks becomes its nearest. */
  options(terms: Terms): Record<string, JSONValue>;
  /** Nothing leaves it to the package, or to the server. */
  outputLimit?(terms: Terms): number | undefined;
}

const reach = ({ baseUrl, key, http }: Connection): { baseURL: string; apiKey?: string; fetch: typeof fetch } => ({
  baseURL: baseUrl,
  apiKey: key,
  fetch: revealingRequests(http.fetch),
});

// Strict mode refuses most schemas that people write; every reply is validated here anyway.
const openAiOptions = ({ effort }: Terms): Record<string, JSONValue> => ({
  strictJsonSchema: false,
  ...(effort && { reasoningEffort: effort }),
});

/** These reason without being asked, so asking to be shown a summary costs nothing. */
const THINKING_CLAUDE = /claude-[a-z]+-([5-9]|\d\d)\b/;
const THINKING_GEMINI = /^gemini-(?!1\.|2\.0)/;

/** What differs between the providers' packages. Each is loaded when it is first used. */
export const DIALECTS: Record<Wire, Dialect> = {
  responses: {
    key: 'openai',
    // Given no key, the package would send the one in the environment, which is for another address.
    open: async ({ connection, model }) =>
      (await import('@ai-sdk/openai'))
        .createOpenAI(reach({ ...connection, key: connection.key ?? '' }))
        .responses(model),
    // With nothing stored there, the package asks for the reasoning encrypted, and sends it back whole.
    options: (terms) => ({
      ...openAiOptions(terms),
      store: false,
      ...(!terms.workarounds.has('no-summary') && { reasoningSummary: 'auto' }),
    }),
  },
  chat: {
    key: 'compatible',
    open: async ({ connection, model, workarounds }) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        name: 'compatible',
        ...reach(connection),
        includeUsage: true,
        supportsStructuredOutputs: true,
        metadataExtractor: gatherReasoning,
        transformRequestBody: (body) => ({
          ...body,
          messages: withStandIns(body.messages, workarounds, connection.provider.id),
        }),
      })(model),
    options: openAiOptions,
  },
  anthropic: {
    key: 'anthropic',
    open: async ({ connection, model }) =>
      (await import('@ai-sdk/anthropic')).createAnthropic(reach(connection))(model),
    options({ model, effort, workarounds }) {
      const thinking = {
        ...(THINKING_CLAUDE.test(model) &&
          !workarounds.has('no-summary') && { type: 'adaptive', display: 'summarized' }),
        // Thinking is bound to all that came before it, and a long conversation is shortened.
        ...(workarounds.has('binds-thinking') && { blockBinding: { prefixMismatchBehavior: 'drop_block' } }),
      };
      return {
        ...(effort && { effort: effort === 'none' || effort === 'minimal' ? 'low' : effort }),
        ...(Object.keys(thinking).length > 0 && { thinking }),
      };
    },
    // This format demands a limit. The package knows each Claude's, and would give any other model 4,096 tokens.
    outputLimit({ model, workarounds }) {
      const [usual, lower] = model.includes('claude-') ? [undefined, 32_000] : [32_000, 8192];
      if (workarounds.has('lowest-limit')) return 4096;
      return workarounds.has('lower-limit') ? lower : usual;
    },
  },
  google: {
    key: 'google',
    async open({ connection, model, schemas }) {
      const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
      const settings = reach({ ...connection, http: { fetch: declaring(schemas, connection.http.fetch) } });
      // The others send a tool call's arguments as text. Here they are part of the response's own JSON.
      return createGoogleGenerativeAI({ ...settings, fetch: disguisingResponses(settings.fetch) })(model);
    },
    options({ model, effort, workarounds }) {
      const thinkingLevel = effort === 'none' ? 'minimal' : effort === 'xhigh' || effort === 'max' ? 'high' : effort;
      const thinkingConfig = {
        ...(thinkingLevel && { thinkingLevel }),
        ...(THINKING_GEMINI.test(model) && !workarounds.has('no-summary') && { includeThoughts: true }),
      };
      return { ...(Object.keys(thinkingConfig).length > 0 && { thinkingConfig }) };
    },
  },
};

/** Gemini's `parameters` takes a small part of JSON Schema, and refuses the rest. `parametersJsonSchema` takes it all. */
function declaring(schemas: Terms['schemas'], send: typeof fetch): typeof fetch {
  return (url, init) => {
    if (schemas.size === 0 || typeof init?.body !== 'string') return send(url, init);
    const body = parseJson<{ tools: { functionDeclarations: { name: string }[] }[] }>(init.body);
    const tools = body.tools.map(({ functionDeclarations }) => ({
      functionDeclarations: functionDeclarations.map((one) => ({
        ...one,
        parametersJsonSchema: schemas.get(one.name),
      })),
    }));
    return send(url, { ...init, body: stringifyJson({ ...body, tools }) });
  };
}
