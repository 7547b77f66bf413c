import { asText, type Json } from '#shared/json';
import type { ToolOutcome } from './tool';

const MOST_NAMED = 10;

/**
 * For a result that programs parse, where a remark would pass for one more line of it. They get the value alone, a
 * model is also told the warning, and the run shows it with the step.
 */
export function withWarning(value: Json, warning?: string): ToolOutcome {
  if (!warning) return { value };
  // It comes first, since a model is shown only the start of a long result.
  return { value, modelView: { text: `[${warning}]\n${asText(value)}`.trimEnd() }, binding: { warning } };
}

/** A warning that names what was left out, if anything was. */
export function leftOut(why: string, names: string[]): string | undefined {
  if (names.length === 0) return undefined;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return `${why}: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`;
}
