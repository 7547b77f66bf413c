import { argumentText, data, type Wire, words } from './wire';

export const chat: Wire = {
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
    const prompt_tokens_details = { cached_tokens: usage.cached ?? 0, cache_write_tokens: usage.written };
    const tokens = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      prompt_tokens_details,
      ...usage.extra,
    };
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
