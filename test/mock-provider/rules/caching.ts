import type { MockRequest, Rule } from '../request';

type Block = { type: string; text?: string; cache_control?: object };

/** A prompt for Claude as the cache sees it: the tools, the instructions, and then each block of each message. */
export function promptBlocks({ body }: MockRequest): Block[] {
  const blocksOf = (content: string | Block[] | null = []) =>
    typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  const said = body.messages.flatMap((message: { content: string | Block[]; tool_calls?: Block[] }) => [
    ...blocksOf(message.content),
    ...(message.tool_calls ?? []),
  ]);
  return [...(body.tools ?? []), ...blocksOf(body.system), ...said];
}

export const breakpoints: Rule = (request) => {
  if (!request.raw.includes('"cache_control":')) return undefined;
  const refuse = (message: string) => ({ status: 400, code: 'invalid_request_error', message });
  if (!['anthropic', 'openrouter'].includes(request.provider)) return refuse("Unknown parameter: 'cache_control'.");
  const marked = promptBlocks(request).filter((block) => block.cache_control);
  if (marked.length > 4) return refuse('A maximum of 4 blocks with cache_control may be provided.');
  if (marked.some(({ text }) => text === '')) return refuse('cache_control cannot be set for empty text blocks');
  if (marked.some(({ type }) => type.endsWith('thinking')))
    return refuse('cache_control: Extra inputs are not permitted');
  return undefined;
};
