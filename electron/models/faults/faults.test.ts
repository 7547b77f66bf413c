import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import type { RetryWait } from '#shared/contract/system';
import { ask, serve } from '#test/asking';
import { testHost } from '#test/host';
import { MOCK_KEY } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { readRefusal } from './read-fault';
import { createBackoff } from './retry';

const error = (message: string, more = {}) => ({ error: { message, ...more } });

// biome-ignore format: one server's words on each line
const OVERFLOWS = [
  ['OpenAI', 'openai', 400, error("This model's maximum context length is 8192 tokens. However, your messages resulted in 8545 tokens."), 8192, 8545],
  ['OpenAI, on input', 'openai', 400, error('Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300000 tokens.'), 272_000, 300_000],
  ['OpenAI, in Responses', 'openai', 400, error('Your input exceeds the context window of this model.', { code: 'context_length_exceeded' })],
  ['OpenAI, beyond a whole minute', 'openai', 429, error('Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 45000.'), 30_000, 45_000],
  ['Anthropic', 'anthropic', 400, error('prompt is too long: 250000 tokens > 200000 maximum'), 200_000, 250_000],
  ['Anthropic, with its output', 'anthropic', 400, error('input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000, decrease input length'), 200_000, 190_000],
  ['Anthropic, in bytes', 'anthropic', 413, error('Request exceeds the maximum allowed number of bytes.')],
  ['Gemini', 'google', 400, [error('The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).')], 1_048_576, 1_200_000],
  ['OpenRouter', 'openrouter', 400, error("This endpoint's maximum context length is 65536 tokens. However, you requested about 92674 tokens (92174 of text input, 500 in the output)."), 65_536, 92_674],
  ['OpenRouter, passing on', 'openrouter', 400, error('Provider returned error', { metadata: { raw: '{"error":{"message":"prompt is too long: 250000 tokens > 200000 maximum"}}' } }), 200_000, 250_000],
  ['llama.cpp', 'local', 400, error('request (18009 tokens) exceeds the available context size (4096 tokens), try increasing it', { n_prompt_tokens: 18_009, n_ctx: 4096 }), 4096, 18_009],
  ['llama.cpp, while writing', 'local', 500, error('Context size has been exceeded.')],
  ['LM Studio', 'local', 400, { error: 'Trying to keep the first 9120 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens, which is not enough.' }, 4096, 9120],
  ['LM Studio, later', 'local', 400, { error: 'The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 9120>= n_ctx: 4096).' }, 4096, 9120],
  ['vLLM', 'local', 400, { object: 'error', message: "This model's maximum context length is 4096 tokens. However, your request has 5104 input tokens." }, 4096, 5104],
  ['vLLM, in its engine', 'local', 400, error('The decoder prompt (length 5104) is longer than the maximum model length of 4096.'), 4096, 5104],
  ['DeepSeek', 'local', 400, error("This model's maximum context length is 131072 tokens. However, you requested 168754 tokens (168754 in the messages, 0 in the completion). Reasoning counts too."), 131_072, 168_754],
] as const;

test('a request that is too long fails at once, whoever words it, with the sizes that were told', async () => {
  const keys = { OPENAI_API_KEY: MOCK_KEY, ANTHROPIC_API_KEY: MOCK_KEY, GOOGLE_API_KEY: MOCK_KEY };
  const { host, mock } = await hostWithModel([], { env: { ...keys, OPENROUTER_API_KEY: MOCK_KEY } });
  for (const [server, provider, status, body, contextTokens, requestTokens] of OVERFLOWS) {
    mock.reply({ status, body });
    const { code, data } = await ask(host, { provider, effort: 'low' }).catch((failure) => failure);
    expect.soft({ code, data }, server).toEqual({ code: 'model_context', data: { contextTokens, requestTokens } });
  }
  expect(mock.requests).toHaveLength(OVERFLOWS.length);
});

/** A host whose server answers every request with these events. */
async function streaming(...events: object[]) {
  const origin = await serve((_request, response) =>
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')),
  );
  return testHost({ env: { REPERTOIRE_LOCAL_URL: origin, REPERTOIRE_MODEL: 'local/any' } });
}

test.each([
  [{ error: 'The model is loaded with context length of only 4096 tokens' }, 'model_context'],
  [error('Rate limit exceeded: free-models-per-day', { code: 429 }), 'model_rate_limit'],
  [error('Insufficient credits', { code: 402 }), 'model_quota'],
])('%j in the middle of a stream is %s', async (event, code) => {
  await expect(ask(await streaming(event))).rejects.toMatchObject({ code });
});

test.each([
  [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'],
  [500, 'this model is missing data required for image input'],
  [404, 'No endpoints found that support image input'],
])('HTTP %i, "%s", is a refusal that no retry mends', async (status, message) => {
  const { host } = await hostWithModel([{ status, message }, 'Too late']);
  await expect(ask(host)).rejects.toMatchObject({ code: 'model_rejected' });
});

describe('a busy provider', () => {
  const quota = (quotaId: string, retryDelay: string) => ({
    status: 429,
    body: error('You exceeded your current quota, please check your plan and billing details.', {
      code: 429,
      status: 'RESOURCE_EXHAUSTED',
      details: [
        { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
      ],
    }),
  });
  const MINUTE = 'GenerateRequestsPerMinutePerProjectPerModel-FreeTier';

  test('is asked until it answers, and each wait is told', async () => {
    const headers = { 'retry-after': '0' };
    const script = [quota(MINUTE, '0.01s'), { status: 503, headers }, { status: 529, headers }, 'Here'];
    const { host } = await hostWithModel(script, { provider: 'google' });
    const waits: RetryWait[] = [];
    expect((await ask(host, {}, { onWait: (wait) => waits.push(wait) })).text).toBe('Here');
    expect(waits.map(({ reason }) => reason)).toEqual([
      'Google is limiting your requests',
      'Google is overloaded',
      'Google is overloaded',
    ]);
  });

  test('is not waited for beyond the time of the request, or a stop', async () => {
    const { host, mock } = await hostWithModel(() => quota(MINUTE, '36s'), { provider: 'google' });
    await expect(ask(host, { timeoutMs: 30_000 })).rejects.toMatchObject({
      code: 'model_rate_limit',
      message: expect.stringContaining('Try again in 36 s'),
    });
    const stop = new AbortController();
    const stopped = ask(host, {}, { signal: stop.signal, onWait: () => setImmediate(() => stop.abort()) });
    await expect(stopped).rejects.toMatchObject({ code: 'cancelled' });
    expect(mock.requests).toHaveLength(2);
    expect((await host.models.settings()).unpricedRequests).toBe(0);
  });

  test('is told of to a window that opens during the wait', async () => {
    const { host } = await hostWithModel([]);
    const wait = { kind: 'retry_wait' as const, id: 'run', reason: 'Google is overloaded', until: Date.now() + 60_000 };
    host.events.emit(wait);
    host.events.emit({ ...wait, id: 'over', until: 1 });
    const batches = await host.system.watch();
    expect((await batches.next()).value).toEqual([wait]);
    await batches.return();
  });

  test("is not waited for when the day's quota is spent", async () => {
    const { host } = await hostWithModel([quota(MINUTE.replace('Minute', 'Day'), '1s'), 'No'], { provider: 'google' });
    await expect(ask(host)).rejects.toMatchObject({
      code: 'model_rate_limit',
      message: expect.stringContaining('daily quota at Google is used up'),
    });
  });

  test('that is loading its model is waited for by a request, even to learn its name, and not by Settings', async () => {
    const { mock } = await hostWithModel(['Loaded']);
    let refusals = 2;
    const origin = await serve(async (request, response) => {
      if (refusals-- > 0) return response.writeHead(503).end(JSON.stringify(error('Loading model')));
      const body = request.method === 'POST' ? await text(request) : undefined;
      const answer = await fetch(new URL(`/local${request.url}`, mock.url()), { method: request.method, body });
      return response.end(await answer.text());
    });
    const host = testHost({ env: { REPERTOIRE_LOCAL_URL: origin } });
    await expect(host.models.list({ provider: 'local' })).rejects.toThrow(/still loading its model/);
    expect(await ask(host)).toMatchObject({ text: 'Loaded', model: 'local/mock' });
  });

  test('is left alone for longer each time, up to a minute', () => {
    const pauseAfter = createBackoff();
    for (const seconds of [1, 2, 4, 8, 16, 32, 60, 60]) {
      const pause = pauseAfter(readRefusal({ status: 429, body: 'This exceeds 30,000 input tokens per minute.' }));
      expect(pause?.ms).toSatisfy((ms) => ms >= seconds * 750 && ms <= seconds * 1000);
    }
  });

  test('is not a server that gives no answer, which gets three attempts', () => {
    const pauseAfter = createBackoff();
    const refused = { detail: '127.0.0.1:8080 refused the connection' };
    expect([1, 2, 3].map(() => pauseAfter(refused)?.ms)).toEqual([500, 2000, undefined]);
  });
});
