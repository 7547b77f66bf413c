import type { Price } from './contract/models';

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

/** An amount that someone typed is shown with all its digits. */
export const formatDollars = (usd: number): string =>
  `$${usd.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 20 })}`;

export function formatPrice({ input, output, cached, cacheWrite }: Price): string {
  const amounts = Object.entries({ in: input, out: output, 'cache read': cached, 'cache write': cacheWrite });
  return amounts.flatMap(([what, usd]) => (usd === undefined ? [] : `${formatDollars(usd)} ${what}`)).join(' · ');
}
