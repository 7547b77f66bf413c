import { formatDollars } from '#shared/format-cost';

/** The amount that was typed, or nothing for an empty field. Any other text is refused, with `what` as its name. */
export function dollarsIn(
  typed: string,
  what: string,
  { least = 0, most = Number.POSITIVE_INFINITY } = {},
): number | undefined {
  if (typed.trim() === '') return undefined;
  const amount = Number(/^\$?\s*((?:\d+\.?\d*|\.\d+)(?:e-\d+)?)$/.exec(typed.normalize('NFKC').trim())?.[1]);
  if (!Number.isFinite(amount)) throw new Error(`Write ${what} in digits with a point, such as 2.50.`);
  if (amount < least) throw new Error(`Make ${what} at least ${formatDollars(least)}.`);
  if (amount > most) throw new Error(`Make ${what} at most ${formatDollars(most)}.`);
  return amount;
}
