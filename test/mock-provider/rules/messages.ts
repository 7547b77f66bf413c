import type { Rule } from '../request';
import { refusal, type Sent } from './refusal';

export const chatMessages: Rule = ({ wire, provider, body }) => {
  if (wire !== 'chat') return undefined;
  const messages: Sent[] = body.messages;
  return refusal(
    ...messages.flatMap(({ role, content, tool_calls = [] }, index) => {
      const results = messages.slice(index + 1, index + 1 + tool_calls.length);
      return [
        tool_calls.some(({ id }: Sent) => !results.some(({ tool_call_id }) => tool_call_id === id)) &&
          "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.",
        provider === 'openai' &&
          role !== 'user' &&
          [content].flat().some((part) => part?.type === 'image_url') &&
          `Invalid 'messages[${index}]'. Image URLs are only allowed for messages with role 'user'.`,
      ];
    }),
  );
};

export const anthropicMessages: Rule = ({ wire, body }) => {
  if (wire !== 'anthropic') return undefined;
  const blocksOf = (message: Sent): Sent[] => [message?.content ?? []].flat();
  const idsOf = (message: Sent): string[] =>
    blocksOf(message).flatMap(({ type, id }) => (type === 'tool_use' ? [id] : []));
  const ids: string[] = body.messages.flatMap(idsOf);
  const isUnanswered = (message: Sent, index: number) =>
    idsOf(message).some((id) => !blocksOf(body.messages[index + 1]).some(({ tool_use_id }) => tool_use_id === id));
  return refusal(
    !body.max_tokens && 'max_tokens: Field required',
    ids.some((id) => !/^[\w-]+$/.test(id)) && "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    new Set(ids).size < ids.length && '`tool_use` ids must be unique',
    body.messages.some(isUnanswered) && '`tool_use` ids were found without `tool_result` blocks immediately after',
    body.messages.flatMap(blocksOf).some(({ text }: Sent) => text?.trim() === '') &&
      'messages: text content blocks must contain non-whitespace text',
  );
};
