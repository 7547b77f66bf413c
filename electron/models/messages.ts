import type { AssistantContent, ModelMessage as SdkMessage, UserContent } from 'ai';
import type { Block, ModelMessage, ModelRequest } from '#shared/agents/request';
import { Failure } from '#shared/failure';
import { asText, isJsonObject } from '#shared/json';
import { sha256 } from '../base/digest';
import { disguise } from '../base/exact-numbers';

export type Image = { bytes: Uint8Array; mediaType: string };

/** By the path that the request gives. */
export type Images = ReadonlyMap<string, Image>;

/** Providers take only short names of letters, digits, `_` and `-`. The digest keeps altered names distinct. */
export function wireName(name: string): string {
  if (/^[a-z_][\w-]{0,63}$/i.test(name)) return name;
  return `_${name.replace(/[^\w-]/g, '_').slice(-54)}_${sha256(name).slice(0, 8)}`;
}

/** The schema is always spelled out, because not every model can be held to one. */
export function systemText({ system, schema }: ModelRequest): string | undefined {
  if (schema === undefined) return system;
  const demand = `Your final answer must be only JSON that matches this JSON Schema:\n${asText(schema)}`;
  return system ? `${system}\n\n${demand}` : demand;
}

export function toSdkMessage(message: ModelMessage, images: Images): SdkMessage {
  switch (message.role) {
    case 'user': {
      const { content } = message;
      return { role: 'user', content: typeof content === 'string' ? content : content.map((b) => toPart(b, images)) };
    }
    case 'assistant':
      return {
        role: 'assistant',
        content: disguise((message.echo as AssistantContent | undefined) ?? assistantContent(message)),
      };
    case 'tool':
      return {
        role: 'tool',
        content: message.results.map(({ id, name, text, failed }) => ({
          type: 'tool-result',
          toolCallId: id,
          toolName: wireName(name),
          output: { type: failed ? 'error-text' : 'text', value: failed ? `Error: ${text}` : text },
        })),
      };
  }
}

function toPart(block: Block, images: Images): Exclude<UserContent, string>[number] {
  if (block.type === 'text') return { type: 'text', text: block.text };
  const image = images.get(block.path);
  if (!image) throw new Failure('invalid_arguments', `${block.path} can be sent only from a run's working folder.`);
  return { type: 'image', image: image.bytes, mediaType: image.mediaType };
}

function assistantContent({ text, toolCalls = [] }: Extract<ModelMessage, { role: 'assistant' }>): AssistantContent {
  const calls = toolCalls.map(({ id, name, arguments: input }) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: wireName(name),
    input: isJsonObject(input) ? input : {},
  }));
  return text ? [{ type: 'text', text }, ...calls] : calls;
}
