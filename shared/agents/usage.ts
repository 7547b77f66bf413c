import type { Usage } from '../contract/runs';

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

/** As much of the cost as is known. */
export const knownCost = (usage: Usage = NO_USAGE): number => usage.costUsd ?? usage.knownCostUsd ?? 0;

/** Sums of prices are a little off, so that eight requests of ten cents would not quite use up eighty. */
const ROUNDING_USD = 1e-9;

export const hasSpent = (spentUsd: number, limitUsd: number): boolean => spentUsd + ROUNDING_USD >= limitUsd;

/** One unknown price makes the sum unknown. */
export function addUsage(total: Usage, more: Usage = NO_USAGE): Usage {
  const cachedTokens = (total.cachedTokens ?? 0) + (more.cachedTokens ?? 0);
  const cacheWriteTokens = (total.cacheWriteTokens ?? 0) + (more.cacheWriteTokens ?? 0);
  const known = knownCost(total) + knownCost(more);
  const isUnknown = total.costUsd === null || more.costUsd === null;
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    ...(cachedTokens > 0 && { cachedTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    costUsd: isUnknown ? null : known,
    ...(isUnknown && known > 0 && { knownCostUsd: known }),
  };
}
