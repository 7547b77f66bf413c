import { sign } from '../signatures';
import { chat } from './chat';
import { argumentText, data, type Filled, type Wire, words } from './wire';

const event = (type: string, rest: object) => `event: ${type}\n${data({ type, ...rest })}`;

const tokens = ({ usage }: Filled) => ({
  input_tokens: usage.input,
  input_tokens_details: { cached_tokens: usage.cached ?? 0 },
  output_tokens: usage.output,
  total_tokens: usage.input + usage.output,
});

/** A summary and the encrypted reasoning each come only when asked for, and the latter only at the end. */
function reasoningEvents({ id, model, reasoning, request: { body } }: Filled): string[] {
  if (reasoning === undefined) return [];
  const item = { type: 'reasoning', id: `rs_${id}`, summary: [] };
  const summaries = body.reasoning?.summary ? reasoning.split('\n\n') : [];
  const encrypted = body.include?.includes('reasoning.encrypted_content') && { encrypted_content: sign(model) };
  return [
    event('response.output_item.added', { output_index: 0, item }),
    ...summaries.flatMap((summary, summary_index) => {
      const place = { item_id: item.id, output_index: 0, summary_index };
      return [
        event('response.reasoning_summary_part.added', place),
        ...words(summary).map((delta) => event('response.reasoning_summary_text.delta', { ...place, delta })),
        event('response.reasoning_summary_part.done', place),
      ];
    }),
    event('response.output_item.done', { output_index: 0, item: { ...item, ...encrypted } }),
  ];
}

export const responses: Wire = {
  ...chat,
  stream(answer) {
    const { id, model, text, toolCalls, finish } = answer;
    const response = { id: `resp_${id}`, object: 'response', created_at: 1, model };
    const message = { output_index: 1, item: { type: 'message', id: `msg_${id}`, role: 'assistant', content: [] } };
    const calls = toolCalls.flatMap(({ name, arguments: args }, position) => {
      const output_index = position + 2;
      const item = { type: 'function_call', id: `fc_${id}_${position}`, call_id: `call_${id}_${position}`, name };
      const [delta, status] = [argumentText(args), finish ? 'incomplete' : 'completed'];
      return [
        event('response.output_item.added', { output_index, item: { ...item, arguments: '' } }),
        event('response.function_call_arguments.delta', { output_index, item_id: item.id, delta }),
        event('response.output_item.done', { output_index, item: { ...item, arguments: delta, status } }),
      ];
    });
    const incomplete_details = finish
      ? { reason: { length: 'max_output_tokens', filtered: 'content_filter' }[finish] }
      : null;
    return {
      body: [
        event('response.created', { response }),
        ...reasoningEvents(answer),
        ...(text ? [event('response.output_item.added', message)] : []),
        ...words(text).map((delta) => event('response.output_text.delta', { item_id: message.item.id, delta })),
      ],
      ending: [
        ...(text ? [event('response.output_item.done', message)] : []),
        ...calls,
        event(finish ? 'response.incomplete' : 'response.completed', {
          response: { ...response, incomplete_details, usage: tokens(answer) },
        }),
      ],
    };
  },
  whole: (answer) => ({
    id: `resp_${answer.id}`,
    object: 'response',
    created_at: 1,
    model: answer.model,
    output: [
      {
        type: 'message',
        id: `msg_${answer.id}`,
        role: 'assistant',
        content: [{ type: 'output_text', text: answer.text, annotations: [] }],
      },
    ],
    usage: tokens(answer),
  }),
};
