// Chat completions has no standard place for reasoning. Each server has its own, and wants it back in the same one.
import type { MetadataExtractor } from '@ai-sdk/openai-compatible';
import { isJsonObject, type Json, type JsonObject, valueAt } from '#shared/json';
import type { Workarounds } from '../faults/workarounds';

/** What Google documents for a tool call that another model made. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

/** Gathers a reply's reasoning under `echo`, as the members that its message must have when it is sent back. */
export const gatherReasoning: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const texts: Record<string, string> = {};
    const details: JsonObject[] = [];
    return {
      processChunk(chunk) {
        const delta = valueAt(chunk as Json, '/choices/0/delta');
        if (!isJsonObject(delta)) return;
        for (const name of ['reasoning_content', 'reasoning']) {
          if (typeof delta[name] === 'string') texts[name] = (texts[name] ?? '') + delta[name];
        }
        for (const piece of [delta.reasoning_details].flat().filter(isJsonObject)) addDetail(details, piece);
      },
      buildMetadata() {
        const { reasoning, ...rest } = texts;
        // Beside the details, `reasoning` is only a copy of them to read.
        const members = details.length > 0 ? { reasoning_details: details } : reasoning ? { reasoning } : {};
        return { echo: { ...rest, ...(members as Record<string, never>) } };
      },
    };
  },
};

/** OpenRouter streams a block in pieces, with the signature last. The signature holds only for the whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const member = piece.type === 'reasoning.summary' ? 'summary' : 'text';
  const last = details.at(-1);
  const goesOn =
    last && last.type === piece.type && last.index === piece.index && !last.signature && !('data' in piece);
  if (!goesOn) details.push({ ...piece });
  else {
    const told = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
    Object.assign(last, Object.fromEntries(told), { [member]: `${last[member] ?? ''}${piece[member] ?? ''}` });
  }
}

type Message = {
  role: string;
  tool_calls?: { id: string }[];
  reasoning_content?: string;
  reasoning_details?: object[];
};

/** Some servers want reasoning on every reply, even one that had none or was another model's. */
export function withStandIns(messages: Message[], workarounds: Workarounds, provider: string): Message[] {
  return messages.map((message) => {
    if (message.role !== 'assistant') return message;
    return {
      ...(workarounds.has('needs-signature') ? signed(message, provider) : message),
      ...(workarounds.has('needs-reasoning') && !message.reasoning_content && { reasoning_content: ' ' }),
    };
  });
}

function signed(message: Message, provider: string): Message {
  const [first, ...others] = message.tool_calls ?? [];
  if (!first) return message;
  if (provider === 'openrouter') {
    const detail = {
      type: 'reasoning.encrypted',
      id: first.id,
      data: NO_SIGNATURE,
      format: 'google-gemini-v1',
      index: 0,
    };
    return { reasoning_details: [detail], ...message };
  }
  const call = { extra_content: { google: { thought_signature: NO_SIGNATURE } }, ...first };
  return { ...message, tool_calls: [call, ...others] };
}
