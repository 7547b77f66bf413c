import type { ToolOutcome } from './tool';

/**
 * For a text that programs parse, where a remark would pass for one more line of it. They get the text alone, a model
 * is also told the warning, and the run shows it with the step.
 */
export function withWarning(value: string, warning?: string): ToolOutcome {
  if (!warning) return { value };
  return { value, modelView: { text: `${value}${value && '\n'}[${warning}]` }, binding: { warning } };
}
