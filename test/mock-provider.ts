import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Fault, MockedProvider, MockRequest, Rule } from './mock-provider/request';
import { RULES } from './mock-provider/rules';
import { anthropic } from './mock-provider/wires/anthropic';
import { chat } from './mock-provider/wires/chat';
import { google } from './mock-provider/wires/google';
import { responses } from './mock-provider/wires/responses';
import type { Answer, Filled, Wire } from './mock-provider/wires/wire';

export type { Fault, MockedProvider, MockRequest, Rule };

const WIRES = { chat, responses, anthropic, google };

type Delivery = {
  /** The text is sent, and the reply ends only when this settles. */
  hold?: Promise<unknown>;
  /** After the text, the connection is broken, or is closed as if all were well. */
  cut?: 'broken' | 'closed';
};

export type MockReply = string | (Answer & Delivery) | Fault;

type Responder = (request: MockRequest) => MockReply | Promise<MockReply>;

export const MOCK_KEY = 'sk-mock-0123456789abcdef';

/** For `hold`: a reply that never ends. */
export const FOREVER = new Promise<never>(() => {});

const MODELS: Record<MockedProvider, string[]> = {
  openai: ['gpt-4o', 'gpt-4o-mini'],
  anthropic: ['claude-sonnet-4-5', 'claude-haiku-4-5'],
  google: ['gemini-2.5-flash', 'gemini-2.5-pro'],
  openrouter: ['anthropic/claude-sonnet-4.5', 'openai/gpt-4o'],
  local: ['mock', 'mock-large'],
};

export interface MockOptions {
  /** What this server refuses besides, such as a request beyond its context. */
  rules?: Rule[];
}

export type MockProvider = Awaited<ReturnType<typeof startMockProvider>>;

/**
 * A loopback server that answers as OpenAI, Anthropic, Google, OpenRouter and a local server do. Replies are taken in order from
 * the script, or come from a function of the request. The hosted ones accept only `MOCK_KEY`.
 */
export async function startMockProvider(script: (MockReply | Responder)[] | Responder = [], options: MockOptions = {}) {
  const queue = Array.isArray(script) ? [...script] : [];
  const otherwise = Array.isArray(script) ? { status: 400, message: 'The mock has no reply left.' } : script;
  const requests: MockRequest[] = [];

  const server = createServer(async (incoming, response) => {
    const { headers, url = '' } = incoming;
    // A path with no provider in it came through a proxy, for OpenAI's own address.
    const provider = url.replace(/^\/v1\//, '/openai/').split('/')[1] as MockedProvider;
    const format = formatOf(provider, url);
    const wire = WIRES[format];
    const key = headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    if (!(provider in MODELS)) return sendFault(response, wire, { status: 404, message: 'Not found.' });
    if (provider !== 'local' && key !== MOCK_KEY) return sendFault(response, wire, wrongKey(provider, key));
    if (incoming.method === 'GET') return sendJson(response, 200, wire.models(MODELS[provider]));

    const closed = once(response, 'close');
    const raw = await readText(incoming).catch(() => '{}');
    const body = JSON.parse(raw);
    const request = {
      provider,
      wire: format,
      model: body.model ?? /models\/(.+):/.exec(url)?.[1],
      headers,
      body,
      raw,
      closed,
    };
    const id = String(requests.push(request));
    const refusal = [...RULES, ...(options.rules ?? [])].map((rule) => rule(request)).find(Boolean);
    const next = refusal ?? queue.shift() ?? otherwise;
    const reply = typeof next === 'function' ? await next(request) : next;
    if (typeof reply !== 'string' && 'status' in reply) return sendFault(response, wire, reply);
    const given = typeof reply === 'string' ? { text: reply } : reply;
    const answer = {
      id,
      request,
      model: request.model,
      text: '',
      toolCalls: [],
      usage: { input: 10, output: 5 },
      ...given,
    };
    const streams = body.stream === true || url.includes(':streamGenerateContent');
    return streams ? sendStream(response, wire, answer) : sendJson(response, 200, wire.whole(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = (provider: MockedProvider = 'local') =>
    `${origin}/${provider}/${provider === 'google' ? 'v1beta' : 'v1'}`;
  return {
    requests,
    url,
    /** Connects `provider` and makes its first model the default. Every other provider's address is the mock's too. */
    env: (provider: MockedProvider = 'local'): Record<string, string> => ({
      OPENAI_BASE_URL: url('openai'),
      ANTHROPIC_BASE_URL: url('anthropic'),
      GOOGLE_GEMINI_BASE_URL: url('google'),
      OPENROUTER_BASE_URL: url('openrouter'),
      REPERTOIRE_MODEL: `${provider}/${MODELS[provider][0]}`,
      ...(provider === 'local' ? { REPERTOIRE_LOCAL_URL: url() } : { [`${provider.toUpperCase()}_API_KEY`]: MOCK_KEY }),
    }),
    /** Adds to the end of the script. */
    reply: (...replies: (MockReply | Responder)[]) => void queue.push(...replies),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function formatOf(provider: MockedProvider, url: string): MockRequest['wire'] {
  if (provider === 'anthropic' || provider === 'google') return provider;
  return url.endsWith('/responses') ? 'responses' : 'chat';
}

function wrongKey(provider: MockedProvider, key: unknown): Fault {
  return provider === 'google'
    ? { status: 400, message: 'API key not valid. Please pass a valid API key.', code: 'INVALID_ARGUMENT' }
    : { status: 401, message: `Incorrect API key provided: ${key}`, code: 'authentication_error' };
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function sendFault(response: ServerResponse, wire: Wire, { status, message = 'A fault.', code, body, headers }: Fault) {
  sendJson(response, status, body ?? wire.error(status, message, code), headers);
}

async function sendStream(response: ServerResponse, wire: Wire, reply: Filled & Delivery) {
  const { body, ending } = wire.stream(reply);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await new Promise((sent) => response.write(body.join(''), sent));
  await reply.hold;
  if (reply.cut === 'broken') response.destroy();
  else response.end(reply.cut ? '' : ending.join(''));
}
