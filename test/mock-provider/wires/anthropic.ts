import { bindingAt, sign } from '../signatures';
import { argumentText, data, type Filled, type Wire, words } from './wire';

const ENDINGS = { length: 'max_tokens', filtered: 'refusal' };

const event = (type: string, rest: object = {}) => `event: ${type}\n${data({ type, ...rest })}`;

/** From Claude 5 on, the block is empty unless a summary is asked for. */
function thinkingEvents({ model, reasoning, request }: Filled): string[] {
  if (reasoning === undefined) return [];
  const shown = /^claude-[a-z]+-[5-9]/.test(model) && request.body.thinking?.display !== 'summarized' ? '' : reasoning;
  const signature = `${sign(model, shown)}:${bindingAt(request, request.body.messages.length)}`;
  const deltas = [
    ...words(shown).map((thinking) => ({ type: 'thinking_delta', thinking })),
    { type: 'signature_delta', signature },
  ];
  return [
    event('content_block_start', { index: 0, content_block: { type: 'thinking', thinking: '' } }),
    ...deltas.map((delta) => event('content_block_delta', { index: 0, delta })),
    event('content_block_stop', { index: 0 }),
  ];
}

export const anthropic: Wire = {
  stream(answer) {
    const { id, model, text, reasoning, toolCalls, usage, finish } = answer;
    const first = reasoning === undefined ? 0 : 1;
    const message = { id, type: 'message', role: 'assistant', model, content: [] };
    const calls = toolCalls.flatMap(({ name, arguments: args }, position) => {
      const index = first + position + 1;
      const content_block = { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} };
      return [
        event('content_block_start', { index, content_block }),
        event('content_block_delta', { index, delta: { type: 'input_json_delta', partial_json: argumentText(args) } }),
        event('content_block_stop', { index }),
      ];
    });
    const { cached = 0, written = 0 } = usage;
    const input = {
      input_tokens: usage.input - cached - written,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: written,
    };
    const usual = calls.length > 0 ? 'tool_use' : 'end_turn';
    const stop_reason = finish ? ENDINGS[finish] : usual;
    return {
      body: [
        event('message_start', { message: { ...message, usage: { ...input, output_tokens: 1 } } }),
        ...thinkingEvents(answer),
        event('content_block_start', { index: first, content_block: { type: 'text', text: '' } }),
        ...words(text).map((text) =>
          event('content_block_delta', { index: first, delta: { type: 'text_delta', text } }),
        ),
      ],
      ending: [
        event('content_block_stop', { index: first }),
        ...calls,
        event('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: usage.output } }),
        event('message_stop'),
      ],
    };
  },
  whole: ({ id, model, text, usage, finish }) => ({
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [{ type: 'text', text }],
    stop_reason: finish ? ENDINGS[finish] : 'end_turn',
    usage: { input_tokens: usage.input, output_tokens: usage.output },
  }),
  error: (_status, message, code) => ({ type: 'error', error: { type: code ?? 'api_error', message } }),
  models: (names) => ({ data: names.map((id) => ({ type: 'model', id })), has_more: false }),
};
