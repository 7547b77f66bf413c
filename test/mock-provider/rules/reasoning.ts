import type { Rule } from '../request';
import { bindingAt, sign } from '../signatures';
import { refusal, type Sent } from './refusal';

const NO_SIGNATURE = 'skip_thought_signature_validator';
const MISSING_SIGNATURE = 'Function call is missing a thought_signature in functionCall parts.';

const replies = (body: Sent): Sent[] => (body.messages ?? []).filter(({ role }: Sent) => role === 'assistant');

/** These reason unless told not to. */
export const toolsWithEffort: Rule = ({ wire, provider, model, body }) =>
  refusal(
    wire === 'chat' &&
      provider !== 'openrouter' &&
      /^gpt-(5\.[4-9]|[6-9])/.test(model) &&
      body.tools &&
      body.reasoning_effort !== 'none' &&
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
  );

/** The mock stores nothing, as OpenAI does not for an organization that keeps no data there. */
export const statelessResponses: Rule = ({ wire, model, body }) => {
  if (wire !== 'responses') return undefined;
  const thoughts: Sent[] = body.input.filter(({ type }: Sent) => type === 'reasoning');
  const unknown =
    body.input.find(({ type }: Sent) => type === 'item_reference') ?? thoughts.find((item) => !item.encrypted_content);
  if (unknown) {
    const message = `Item with id '${unknown.id}' not found. Items are not persisted when \`store\` is set to false.`;
    return { status: 404, code: 'invalid_request_error', message };
  }
  const reasons = /^(o\d|gpt-[5-9])/.test(model);
  return refusal(
    body.previous_response_id && 'Previous response cannot be used for this organization due to Zero Data Retention.',
    thoughts.some((item) => item.encrypted_content !== sign(model)) && 'The encrypted content could not be verified.',
    !reasons && body.reasoning && "Unsupported parameter: 'reasoning.effort' is not supported with this model.",
    !reasons &&
      body.include?.includes('reasoning.encrypted_content') &&
      'Encrypted content is not supported with this model.',
  );
};

/** DeepSeek wants `reasoning_content` on every reply, and Groq, which serves gpt-oss, takes it on none. */
export const reasoningContent: Rule = ({ wire, model, body }) =>
  wire === 'chat'
    ? refusal(
        model.startsWith('deepseek-') &&
          body.tools &&
          replies(body).some((reply) => !reply.reasoning_content) &&
          'The `reasoning_content` in the thinking mode must be passed back to the API.',
        model.includes('gpt-oss') &&
          replies(body).some((reply) => 'reasoning_content' in reply) &&
          "'messages.1' : for 'role:assistant' the following must be satisfied[('messages.1' : property 'reasoning_content' is unsupported)]",
      )
    : undefined;

/** OpenRouter passes on what the model's own provider says, inside an error of its own. */
export const reasoningDetails: Rule = ({ provider, model, body }) => {
  if (provider !== 'openrouter') return undefined;
  const complaints = replies(body).flatMap(({ tool_calls, reasoning_details = [] }) => {
    const details: Sent[] = reasoning_details;
    if (model.startsWith('anthropic/')) {
      const isForged = details.some(({ text, signature }) => signature !== sign(model, text));
      return [isForged && 'messages.1.content.0: Invalid `signature` in `thinking` block'];
    }
    if (!model.startsWith('google/gemini-3') || !tool_calls) return [];
    const signed = details.find(({ type, id }) => type === 'reasoning.encrypted' && id === tool_calls[0].id);
    return [
      !signed && MISSING_SIGNATURE,
      ![sign(model), NO_SIGNATURE].includes(signed?.data) && 'Corrupted thought signature.',
    ];
  });
  const raw = complaints.find(Boolean);
  return raw
    ? { status: 400, body: { error: { message: 'Provider returned error', code: 400, metadata: { raw } } } }
    : undefined;
};

export const thinkingBlocks: Rule = (request) => {
  const { wire, model, body } = request;
  if (wire !== 'anthropic') return undefined;
  const binds =
    /-5-5|fable-5-[12]/.test(model) && body.thinking?.block_binding?.prefix_mismatch_behavior !== 'drop_block';
  return refusal(
    ...body.messages.flatMap(({ content }: Sent, index: number) =>
      [content].flat().flatMap(({ type, thinking, signature }: Sent) => {
        if (type !== 'thinking') return [];
        const [signed, binding] = signature.split(':');
        const invalid = `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block`;
        return [
          signed !== sign(model, thinking) && invalid,
          binds &&
            binding !== bindingAt(request, index) &&
            `${invalid}. The block is bound to a different conversation.`,
        ];
      }),
    ),
  );
};

/** On Google's own format, and on its chat completions. */
export const thoughtSignatures: Rule = ({ wire, model, body }) => {
  if (!model.startsWith('gemini-3')) return undefined;
  const signatures: (string | undefined)[] =
    wire === 'google'
      ? body.contents.flatMap(({ parts }: Sent) =>
          parts
            .filter((part: Sent) => part.functionCall)
            .slice(0, 1)
            .map((part: Sent) => part.thoughtSignature),
        )
      : replies(body).flatMap(({ tool_calls }) =>
          tool_calls ? [tool_calls[0].extra_content?.google.thought_signature] : [],
        );
  return refusal(
    signatures.includes(undefined) && MISSING_SIGNATURE,
    signatures.some((signature) => signature !== NO_SIGNATURE && !signature?.startsWith('signature-')) &&
      'Corrupted thought signature.',
  );
};
