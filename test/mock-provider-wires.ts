import { stringifyJson } from '#shared/json';

/** Each provider's own wire format, as far as a reply, an error and a list of models go. */

export type Answer = {
  text?: string;
  /** `arguments` as a string is sent as it is, where the format allows broken JSON. */
  toolCalls?: { name: string; arguments: object | string }[];
  usage?: { input: number; output: number };
  finish?: 'length' | 'filtered';
};

export type Filled = Required<Omit<Answer, 'finish'>> & Pick<Answer, 'finish'> & { id: string; model: string };

export interface Wire {
  /** Server-sent events: those that carry the text, and those that end the reply. */
  stream(answer: Filled): { body: string[]; ending: string[] };
  /** For a client that does not stream. It holds the text only. */
  whole(answer: Filled): object;
  error(status: number, message: string, code?: string): object;
  models(names: string[]): object;
}

const data = (value: object) => `data: ${stringifyJson(value)}\n\n`;
const words = (text: string) => text.match(/\s*\S+\s*|\s+/g) ?? [];
const argumentText = (value: object | string) => (typeof value === 'string' ? value : stringifyJson(value));

const openai: Wire = {
  stream({ id, model, text, toolCalls, usage, finish }) {
    const chunk = (rest: object) => data({ id, object: 'chat.completion.chunk', created: 1, model, ...rest });
    const delta = (delta: object, finish_reason: string | null = null) =>
      chunk({ choices: [{ index: 0, delta, finish_reason }] });
    const calls = toolCalls.flatMap(({ name, arguments: args }, index) => [
      delta({
        tool_calls: [{ index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' } }],
      }),
      delta({ tool_calls: [{ index, function: { arguments: argumentText(args) } }] }),
    ]);
    const usual = calls.length > 0 ? 'tool_calls' : 'stop';
    const tokens = { prompt_tokens: usage.input, completion_tokens: usage.output };
    return {
      body: [delta({ role: 'assistant', content: '' }), ...words(text).map((content) => delta({ content }))],
      ending: [
        ...calls,
        delta({}, finish ? { length: 'length', filtered: 'content_filter' }[finish] : usual),
        chunk({ choices: [], usage: { ...tokens, total_tokens: usage.input + usage.output } }),
        'data: [DONE]\n\n',
      ],
    };
  },
  whole: ({ id, model, text, usage }) => ({
    id,
    object: 'chat.completion',
    created: 1,
    model,
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason: 'stop' }],
    usage: { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output },
  }),
  error: (_status, message, code) => ({ error: { message, type: code ?? 'error', param: null, code: code ?? null } }),
  models: (names) => ({ object: 'list', data: names.map((id) => ({ id, object: 'model' })) }),
};

const anthropic: Wire = {
  stream({ id, model, text, toolCalls, usage, finish }) {
    const event = (type: string, rest: object = {}) => `event: ${type}\n${data({ type, ...rest })}`;
    const message = { id, type: 'message', role: 'assistant', model, content: [] };
    const calls = toolCalls.flatMap(({ name, arguments: args }, position) => {
      const index = position + 1;
      const content_block = { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} };
      return [
        event('content_block_start', { index, content_block }),
        event('content_block_delta', { index, delta: { type: 'input_json_delta', partial_json: argumentText(args) } }),
        event('content_block_stop', { index }),
      ];
    });
    const usual = calls.length > 0 ? 'tool_use' : 'end_turn';
    const stop_reason = finish ? { length: 'max_tokens', filtered: 'refusal' }[finish] : usual;
    return {
      body: [
        event('message_start', { message: { ...message, usage: { input_tokens: usage.input, output_tokens: 1 } } }),
        event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
        ...words(text).map((text) => event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } })),
      ],
      ending: [
        event('content_block_stop', { index: 0 }),
        ...calls,
        event('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: usage.output } }),
        event('message_stop'),
      ],
    };
  },
  whole: ({ id, model, text, usage }) => ({
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage: { input_tokens: usage.input, output_tokens: usage.output },
  }),
  error: (_status, message, code) => ({ type: 'error', error: { type: code ?? 'api_error', message } }),
  models: (names) => ({ data: names.map((id) => ({ type: 'model', id })), has_more: false }),
};

const google: Wire = {
  stream({ id, text, toolCalls, usage, finish }) {
    const candidate = (parts: object[]) => ({ content: { role: 'model', parts }, index: 0 });
    const calls = toolCalls.map(({ name, arguments: args }) => ({
      functionCall: { name, args },
      thoughtSignature: `signature-${id}`,
    }));
    const finishReason = finish ? { length: 'MAX_TOKENS', filtered: 'SAFETY' }[finish] : 'STOP';
    const usageMetadata = { promptTokenCount: usage.input, candidatesTokenCount: usage.output };
    return {
      body: words(text).map((text) => data({ candidates: [candidate([{ text }])] })),
      ending: [data({ candidates: [{ ...candidate(calls), finishReason }], usageMetadata })],
    };
  },
  whole: ({ text, usage }) => ({
    candidates: [{ content: { role: 'model', parts: [{ text }] }, index: 0, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output },
  }),
  error: (code, message, status) => ({ error: { code, message, status: status ?? 'UNKNOWN' } }),
  models: (names) => ({
    models: names.map((name) => ({ name: `models/${name}`, supportedGenerationMethods: ['generateContent'] })),
  }),
};

export const WIRES = { openai, anthropic, google, local: openai };
