import type { Fault, MockedProvider, Rule } from '../request';

const BYTES_PER_TOKEN = 4;

const REFUSALS: Partial<Record<MockedProvider, (context: number, request: number) => Fault>> = {
  anthropic: (context, request) => ({
    status: 400,
    message: `prompt is too long: ${request} tokens > ${context} maximum`,
  }),
  google: (context, request) => ({
    status: 400,
    message: `The input token count (${request}) exceeds the maximum number of tokens allowed (${context}).`,
  }),
  // As llama.cpp does.
  local: (n_ctx, n_prompt_tokens) => ({
    status: 400,
    body: {
      error: {
        code: 400,
        message: `request (${n_prompt_tokens} tokens) exceeds the available context size (${n_ctx} tokens), try increasing it`,
        type: 'exceed_context_size_error',
        ...{ n_prompt_tokens, n_ctx },
      },
    },
  }),
};

/** OpenAI's Responses API tells neither number. */
const UNTOLD: Fault = {
  status: 400,
  code: 'context_length_exceeded',
  message: 'Your input exceeds the context window of this model. Please adjust your input and try again.',
};

/** A model that takes so many tokens. */
export const contextWindow =
  (tokens: number): Rule =>
  ({ provider, raw }) => {
    const size = Math.ceil(Buffer.byteLength(raw) / BYTES_PER_TOKEN);
    return size > tokens ? (REFUSALS[provider]?.(tokens, size) ?? UNTOLD) : undefined;
  };
