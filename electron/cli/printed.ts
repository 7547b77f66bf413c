import { revealed } from '#shared/text';
import type { Runs } from '../runs';

/** What a completed program printed, set off by a bar so that it is not taken for the result. */
export async function printedText(runs: Runs, id: string): Promise<string> {
  const [last] = await runs.steps({ id, limit: 1 });
  if (last?.kind !== 'note' || last.key !== 'printed') return '';
  const { output } = await runs.step({ id, number: last.number });
  return typeof output === 'string' ? `${revealed(output.trimEnd()).replace(/^/gm, '│ ')}\n` : '';
}
