// A tool's result, as a program gets it and as a model is shown it.
import { z } from 'zod';
import { IMAGE_TYPES, type InlineImage, type ModelView } from '#shared/agents/request';
import { asText, canonicalJson, isJsonObject, type Json, type JsonObject, parseComputedJson } from '#shared/json';
import { describeIssues, schemaIssues } from '#shared/schema';
import { reveal } from '../../base/exact-numbers';
import { capture } from '../commands/output';
import { mapText } from '../secrets/text';

/** The least that a provider takes, in characters of base64. */
const MOST_IMAGE_CHARACTERS = 5 * 2 ** 20;
/** A shorter text costs no more than the words that would point to it. */
const SHORTEST_REPEAT = 200;
const MOST_ISSUES = 5;

const optionalText = z.string().nullish();
const resource = z.object({ uri: z.string(), mimeType: optionalText, text: optionalText, blob: optionalText });

/** The tool has run by now, so one part of a kind that we do not know must not cost the others. */
const part = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.enum(['image', 'audio']), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal('resource'), resource }),
  z.object({ type: z.literal('resource_link'), uri: z.string(), name: optionalText, description: optionalText }),
  z.unknown().transform((given) => ({ type: 'other' as const, named: String(Object(given).type ?? 'unknown') })),
]);

export const callResult = z.object({
  content: z.array(part).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

export type CallResult = z.infer<typeof callResult>;
type Part = z.infer<typeof part>;

const structuredOf = ({ structuredContent }: CallResult): Json => reveal(structuredContent);

/** A long result must not turn into a failure that invites a retry. */
export function cutToFit(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const kept = capture(maxBytes / 2);
  kept.add(Buffer.from(text));
  return kept.text();
}

function plainText(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return part.uri;
  if (part.type === 'resource' && typeof part.resource.text === 'string') return part.resource.text;
  return `[${part.type === 'other' ? part.named : part.type} content left out]`;
}

/** The structured content, or else the text. */
export function programValue(result: CallResult, maxBytes: number): Json {
  const value = structuredOf(result) ?? (result.content ?? []).map(plainText).join('\n');
  const text = asText(value);
  return Buffer.byteLength(text) <= maxBytes ? value : cutToFit(text, maxBytes);
}

/** What is wrong with a result under the schema that its server declared for it. */
export function schemaWarning(result: CallResult, schema?: JsonObject): string | undefined {
  if (!schema || result.isError) return undefined;
  const structured = structuredOf(result);
  if (structured === null) return 'The tool declares an output schema, but gave no structured content.';
  try {
    const issues = schemaIssues(schema, structured).slice(0, MOST_ISSUES);
    return issues.length > 0
      ? `The result does not fit the tool's output schema. ${describeIssues(issues)}`
      : undefined;
  } catch {
    return "The result was not checked, since the tool's output schema cannot be read.";
  }
}

function payloadOf(part: Part): string | null | undefined {
  if (part.type === 'resource') return part.resource.text ?? part.resource.blob;
  return 'text' in part ? part.text : 'data' in part ? part.data : undefined;
}

function says(text: string, value: Json): boolean {
  try {
    return text === value || canonicalJson(parseComputedJson(text)) === canonicalJson(value);
  } catch {
    return false;
  }
}

/** The structured content, less what the parts have said. Most servers say it all twice, often under a single key. */
function unsaid(result: CallResult): string | undefined {
  const structured = structuredOf(result);
  if (structured === null) return undefined;
  const payloads = (result.content ?? []).flatMap((part) => payloadOf(part) ?? []);
  const fields = isJsonObject(structured) ? Object.values(structured) : [];
  const forms = fields.length === 1 ? [structured, ...fields] : [structured];
  if (payloads.some((text) => forms.some((form) => says(text, form)))) return undefined;
  const repeats = new Set(payloads.filter(({ length }) => length >= SHORTEST_REPEAT));
  return asText(mapText(structured, (text) => (repeats.has(text) ? '[As above.]' : text)));
}

/** Every part is shown or named, in its order. Of `maxBytes`, the images get half, and the text leaves room for escapes. */
export function viewOf(result: CallResult, maxBytes: number, warning?: string): ModelView {
  const images: InlineImage[] = [];
  let room = maxBytes / 2;

  function binary(what: string, type: string, data: string): string {
    const mediaType = IMAGE_TYPES.find((known) => known === type.toLowerCase().replace('/jpg', '/jpeg'));
    const leftOut = `[${what} (${type}, ${Buffer.byteLength(data, 'base64')} bytes) is left out`;
    if (!mediaType || result.isError) return `${leftOut}.]`;
    if (data.length > Math.min(room, MOST_IMAGE_CHARACTERS)) return `${leftOut}, since it is too large.]`;
    room -= data.length;
    return `[${what} is attached as image ${images.push({ mediaType, data })}.]`;
  }

  function show(part: Part): string {
    switch (part.type) {
      case 'text':
        return part.text;
      case 'image':
      case 'audio':
        return binary(part.type === 'image' ? 'An image' : 'Audio', part.mimeType, part.data);
      case 'resource': {
        const { uri, mimeType, text, blob } = part.resource;
        if (typeof text === 'string') return `[The resource ${uri}:]\n${text}`;
        return binary(`The resource ${uri}`, mimeType ?? 'of no stated type', blob ?? '');
      }
      case 'resource_link':
        return `[A link to the resource ${[part.uri, part.name, part.description].filter(Boolean).join(' | ')}]`;
      case 'other':
        return `[A part of the type "${part.named}" cannot be read, and is left out.]`;
    }
  }

  const lines = [warning && `[${warning}]`, ...(result.content ?? []).map(show), unsaid(result)].filter(Boolean);
  const text = cutToFit(lines.join('\n') || '[The tool gave no content.]', maxBytes / 4);
  return images.length > 0 ? { text, images } : { text };
}
