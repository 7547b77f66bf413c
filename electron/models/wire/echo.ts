// A model that reasons before a tool call wants that reasoning back with the result, often under a signature.
import type { AssistantModelMessage, ProviderMetadata } from 'ai';
import type { ModelMessage } from '#shared/agents/request';
import { isJsonObject, type Json } from '#shared/json';
import { disguise, reveal } from '../../base/exact-numbers';

export type Part = Exclude<AssistantModelMessage['content'], string>[number];

/**
 * `parts` is the reply in the SDK's terms, if any part is signed, less the arguments of its calls. `members` is what
 * its message needs on chat completions. Only the model that wrote them, `from`, can read either.
 */
type Echo = { from: string; parts?: Part[]; members?: ProviderMetadata[string] };

/** Who is written to: the model on its wire, and the key under which its package keeps data. */
export type Reader = { name: string; key: string };

const dataOf = (part: Part): ProviderMetadata => ('providerOptions' in part && part.providerOptions) || {};
const isSigned = (part: Part): boolean => Object.keys(dataOf(part)).length > 0;

export function toEcho({ name }: Reader, said: Part[], members: Echo['members'] = {}): Json | undefined {
  const parts = said.map((part) => (part.type === 'tool-call' ? { ...part, input: {} } : part));
  const echo = { ...(parts.some(isSigned) && { parts }), ...(Object.keys(members).length > 0 && { members }) };
  return Object.keys(echo).length > 0 ? reveal({ from: name, ...echo }) : undefined;
}

/** An earlier version stored the parts alone, whose data says whose they are. */
function readable(echo: Json | undefined, reader: Reader): Omit<Echo, 'from'> {
  if (!Array.isArray(echo)) return isJsonObject(echo) && echo.from === reader.name ? (echo as Omit<Echo, 'from'>) : {};
  const parts = echo as unknown as Part[];
  return parts.some((part) => reader.key in dataOf(part)) ? { parts } : {};
}

/** A reply as it is sent back, with the `calls` that it made, and with as much of its echo as the reader can use. */
export function echoed(
  { text, echo }: Extract<ModelMessage, { role: 'assistant' }>,
  calls: Part[],
  reader: Reader,
): AssistantModelMessage {
  const { parts = text ? [{ type: 'text', text }] : [], members } = readable(echo, reader);
  const unplaced = [...calls];
  const content = parts.flatMap((part): Part[] => {
    if (part.type === 'reasoning' && !isSigned(part)) return [];
    if (part.type !== 'tool-call') return [part];
    // The package for chat completions gives Gemini's signature under its own key, and looks for it under Google's.
    const { compatible, ...data } = dataOf(part);
    const providerOptions = { ...data, ...(compatible && { google: compatible }) };
    return unplaced.splice(0, 1).map((call) => ({ ...call, providerOptions }));
  });
  return disguise({
    role: 'assistant',
    content: [...content, ...unplaced],
    ...(members && { providerOptions: { openaiCompatible: members } }),
  });
}
