import { data, type Wire, words } from './wire';

const ENDINGS = { length: 'MAX_TOKENS', filtered: 'SAFETY' };

export const google: Wire = {
  stream({ id, text, reasoning = '', toolCalls, usage, finish, request }) {
    const thoughts = request.body.generationConfig?.thinkingConfig?.includeThoughts ? words(reasoning) : [];
    const parts = [...thoughts.map((text) => ({ text, thought: true })), ...words(text).map((text) => ({ text }))];
    const candidate = (parts: object[]) => ({ content: { role: 'model', parts }, index: 0 });
    const calls = toolCalls.map(({ name, arguments: args }) => ({
      functionCall: { name, args },
      thoughtSignature: `signature-${id}`,
    }));
    const finishReason = finish ? ENDINGS[finish] : 'STOP';
    const usageMetadata = {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
    };
    return {
      body: parts.map((part) => data({ candidates: [candidate([part])] })),
      ending: [data({ candidates: [{ ...candidate(calls), finishReason }], usageMetadata })],
    };
  },
  whole: ({ text, usage, finish }) => ({
    candidates: [
      { content: { role: 'model', parts: [{ text }] }, index: 0, finishReason: finish ? ENDINGS[finish] : 'STOP' },
    ],
    usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output },
  }),
  error: (code, message, status) => ({ error: { code, message, status: status ?? 'UNKNOWN' } }),
  models: (names) => ({
    models: names.map((name) => ({ name: `models/${name}`, supportedGenerationMethods: ['generateContent'] })),
  }),
};
