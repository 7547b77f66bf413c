import { valueAt } from '#shared/json';
import { revealed } from '#shared/text';
import type { Runs } from '../../../runs';

const LATEST_STEPS = 1000;

export type StepReasoning = { step: number; label: string; text: string };

export async function reasoningOf(runs: Runs, id: string): Promise<StepReasoning[]> {
  const found: StepReasoning[] = [];
  for (const { number, label, tool } of await runs.steps({ id, limit: LATEST_STEPS })) {
    if (tool !== 'model_request') continue;
    const { output = null } = await runs.step({ id, number });
    const text = valueAt(output, '/reasoning');
    if (typeof text === 'string') found.push({ step: number, label, text });
  }
  return found;
}

/** Each is set off by a bar, so that none is taken for the result below. */
export function reasoningText(reasoning: StepReasoning[]): string {
  const blocks = reasoning.map(({ step, label, text }) =>
    revealed(`Reasoning in ${step}. ${label}\n${text.replace(/^/gm, '│ ')}\n`),
  );
  return blocks.join('\n') || 'No model showed its reasoning.\n';
}
