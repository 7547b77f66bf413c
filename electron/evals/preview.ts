import { startOf } from '#shared/agents/clip';
import { asText, type Json } from '#shared/json';

const CHARACTERS = 240;

/** The start of a value, as text. */
export function previewOf(value: Json): string {
  const text = asText(value);
  return text.length > CHARACTERS ? `${startOf(text, CHARACTERS)}…` : text;
}
