import { text as readText } from 'node:stream/consumers';
import { stringifyJson } from '#shared/json';
import { serve } from '../asking';

/** `setTo` is the server's own context length, and `most` the model's. Beyond `memoryFor`, loading fails. */
type Setup = { setTo?: number; most?: number; memoryFor?: number };

/**
 * Ollama with the model `tiny`, whose tokens are words. Each reply is a list of the lines that it streams; the last
 * may be left out. As the real one does, it loads the model anew for each change of context, and cuts unless it is told not to.
 */
export async function startMockOllama(replies: object[][], setup: Setup = {}) {
  const { setTo = 4096, most = 131_072, memoryFor = most } = setup;
  /** The context of each load. */
  const loads: number[] = [];
  const chats: { body: Record<string, unknown>; raw: string }[] = [];

  const origin = await serve(async (request, response) => {
    const send = (status: number, ...lines: object[]) =>
      response.writeHead(status).end(lines.map((line) => `${stringifyJson(line)}\n`).join(''));
    if (request.url === '/') return response.setHeader('content-type', 'text/plain').end('Ollama is running');
    if (request.url === '/v1/models') return send(200, { data: [{ id: 'tiny:latest', owned_by: 'library' }] });
    if (request.url === '/api/ps') {
      return send(200, { models: loads.slice(-1).map((context_length) => ({ name: 'tiny:latest', context_length })) });
    }
    if (request.url !== '/api/chat') return send(400, { error: `${request.url} may cut a prompt in silence` });

    const raw = await readText(request);
    const body = JSON.parse(raw);
    const { model, messages = [], options, think, truncate = true } = body;
    if (!/^tiny(:latest)?$/.test(model)) return send(404, { error: `model '${model}' not found` });
    if (messages.some(isMalformed)) return send(400, { error: 'json: cannot unmarshal into Go struct field' });
    if (![undefined, true, false, 'low', 'medium', 'high', 'max'].includes(think)) {
      return send(400, { error: `invalid think value: "${think}"` });
    }
    const context = Math.min(options?.num_ctx ?? setTo, most);
    if (context > memoryFor) return send(500, { error: 'model requires more system memory than is available' });
    if (context !== loads.at(-1)) loads.push(context);
    if (messages.length === 0) return send(200, { done: true, done_reason: 'load' });

    chats.push({ body, raw });
    const tokens = messages.flatMap(({ content }: { content: string }) => content.split(' ')).length;
    if (tokens > context && !truncate) return send(400, { error: 'the input length exceeds the context length' });
    const counts = { prompt_eval_count: Math.min(tokens, context), eval_count: 5 };
    const lines = replies.shift() ?? [];
    const last = lines.find((line) => 'done' in line) ?? { message: { content: '' }, done: true, done_reason: 'stop' };
    return send(200, ...lines.filter((line) => line !== last), { ...last, ...counts });
  });
  return { url: `${origin}/v1`, loads, chats };
}

type Message = { content: unknown; images?: string[]; tool_calls?: { function: { arguments: unknown } }[] };

const isMalformed = ({ content, images = [], tool_calls = [] }: Message) =>
  typeof content !== 'string' ||
  images.some((image) => !/^[\w+/=]+$/.test(image)) ||
  tool_calls.some((call) => typeof call.function.arguments !== 'object');
