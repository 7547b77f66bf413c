import { sign } from '../signatures';
import { argumentText, data, type Filled, type Wire, words } from './wire';

const ENDINGS = { length: 'length', filtered: 'content_filter' };

/** OpenRouter signs Claude's reasoning in a last piece, and Gemini's first call in a block of its own. */
function reasoningDeltas({ id, model, reasoning = '', toolCalls, request }: Filled): object[] {
  const pieces = words(reasoning);
  if (request.provider !== 'openrouter') {
    return pieces.map((piece) => ({ [model.includes('gpt-oss') ? 'reasoning' : 'reasoning_content']: piece }));
  }
  const detail = (members: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...members }] });
  const encrypted = { type: 'reasoning.encrypted', id: `call_${id}_0`, data: sign(model) };
  return [
    ...pieces.map((text) => ({ reasoning: text, ...detail({ text, signature: null }) })),
    ...(model.startsWith('anthropic/') && reasoning ? [detail({ signature: sign(model, reasoning) })] : []),
    ...(model.startsWith('google/') && toolCalls.length > 0 ? [detail(encrypted)] : []),
  ];
}

export const chat: Wire = {
  stream(answer) {
    const { id, model, text, toolCalls, usage, finish } = answer;
    const signed = model.startsWith('gemini-') && {
      extra_content: { google: { thought_signature: `signature-${id}` } },
    };
    const chunk = (rest: object) => data({ id, object: 'chat.completion.chunk', created: 1, model, ...rest });
    const delta = (delta: object, finish_reason: string | null = null) =>
      chunk({ choices: [{ index: 0, delta, finish_reason }] });
    const calls = toolCalls.flatMap(({ name, arguments: args }, index) => [
      delta({
        tool_calls: [
          { index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' }, ...signed },
        ],
      }),
      delta({ tool_calls: [{ index, function: { arguments: argumentText(args) } }] }),
    ]);
    const usual = calls.length > 0 ? 'tool_calls' : 'stop';
    const prompt_tokens_details = { cached_tokens: usage.cached ?? 0, cache_write_tokens: usage.written };
    const tokens = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      prompt_tokens_details,
      ...usage.extra,
    };
    return {
      body: [
        delta({ role: 'assistant', content: '' }),
        ...reasoningDeltas(answer).map((members) => delta(members)),
        ...words(text).map((content) => delta({ content })),
      ],
      ending: [
        ...calls,
        delta({}, finish ? ENDINGS[finish] : usual),
        chunk({ choices: [], usage: { ...tokens, total_tokens: usage.input + usage.output } }),
        'data: [DONE]\n\n',
      ],
    };
  },
  whole: ({ id, model, text, usage, finish }) => ({
    id,
    object: 'chat.completion',
    created: 1,
    model,
    choices: [
      { index: 0, message: { role: 'assistant', content: text }, finish_reason: finish ? ENDINGS[finish] : 'stop' },
    ],
    usage: { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output },
  }),
  error: (_status, message, code) => ({ error: { message, type: code ?? 'error', param: null, code: code ?? null } }),
  models: (names) => ({ object: 'list', data: names.map((id) => ({ id, object: 'model' })) }),
};
