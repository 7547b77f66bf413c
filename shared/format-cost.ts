const SMALLEST_SHOWN = 0.0001;

/** Only a cost that is known to be nothing reads as $0.00. */
export function formatCost(usd: number | null): string {
  if (usd === null) return 'cost unknown';
  if (usd > 0 && usd < SMALLEST_SHOWN) return `<$${SMALLEST_SHOWN}`;
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** The sum of the known costs, beside which `unknown` others were incurred. */
export function formatTotalCost(knownUsd: number, unknown: number): string {
  if (unknown === 0) return formatCost(knownUsd);
  return knownUsd < SMALLEST_SHOWN ? formatCost(null) : `at least ${formatCost(knownUsd)}`;
}
