import type { EvalColumn, EvalStatus, EvalSummary } from '#shared/contract/evals';
import { formatTotalCost } from '#shared/format-cost';
import { STATUS_INFO, type StateInfo } from '../ui/Status';

export const EVAL_STATUS_INFO: Record<EvalStatus, StateInfo> = {
  running: STATUS_INFO.running,
  // Not green, which would say that its checks passed.
  completed: { ...STATUS_INFO.completed, label: 'Finished', tone: 'neutral', ink: 'text-faint' },
  cancelled: STATUS_INFO.cancelled,
  interrupted: STATUS_INFO.interrupted,
  over_budget: { ...STATUS_INFO.waiting, label: 'At its budget' },
};

export const titleOf = ({ columns }: EvalSummary): string =>
  [...new Set(columns.map(({ program }) => program))].join(', ');

/** A column's label, without the program's name where the title has said it. */
export function nameOf({ label, program }: EvalColumn, columns: EvalColumn[]): string {
  if (columns.some((other) => other.program !== program)) return label;
  // Beside a model's name there is no room for the word.
  const revision = label.includes(' · ') ? '' : 'Revision ';
  return label.replace(`${program} (working copy)`, 'Working copy').replace(`${program}@`, revision);
}

export const spendingOf = ({ spentUsd, unpriced }: EvalSummary): string => formatTotalCost(spentUsd, Number(unpriced));

export function progressOf({ counts }: EvalSummary): { done: number; total: number } {
  const done = counts.passed + counts.failed + counts.error;
  return { done, total: done + counts.pending + counts.running };
}
