/** A bigint stands only for an integer that a number cannot hold, so each integer has one form. */
export type Numeric = number | bigint;

/** Reading a longer integer takes quadratic time, so Python and the window's transport refuse one too. */
export const MOST_DIGITS = 4_300;

/** A number as people and YAML write one, which includes how JSON does. */
export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const INTEGER = /^[+-]?\d+$/;
const EXCERPT_LENGTH = 40;
/** As many as `toExponential` gives. */
const MOST_PRINTED_DIGITS = 100;

export const isNumeric = (value: unknown): value is Numeric => typeof value === 'number' || typeof value === 'bigint';

export const isWhole = (value: unknown): value is Numeric => typeof value === 'bigint' || Number.isInteger(value);

/** Whether it lies past 2⁵³ − 1, where a number no longer tells neighbouring integers apart. */
export const isLarge = (value: Numeric): boolean => value > Number.MAX_SAFE_INTEGER || value < Number.MIN_SAFE_INTEGER;

export const fromBigInt = (integer: bigint): Numeric => (isLarge(integer) ? integer : Number(integer));

/** Exact between a number and a bigint too, which subtraction is not. */
export const compareNumbers = (a: Numeric, b: Numeric): number => (a < b ? -1 : a > b ? 1 : 0);

/** An integer exactly, and anything with a point or an exponent as the nearest number. Nothing when it is too large. */
export function readNumber(written: string): Numeric | undefined {
  const nearest = Number(written);
  if (!INTEGER.test(written) || !isLarge(nearest)) return Number.isFinite(nearest) ? nearest : undefined;
  return written.replace(/^[+-]/, '').length <= MOST_DIGITS ? BigInt(written) : undefined;
}

/** Whether `readNumber` loses digits of it. It loses none of `0.10000000000000001`, which is 0.1 printed at length. */
export function isRounded(written: string): boolean {
  if (INTEGER.test(written)) return false;
  const [nearest, digits] = [Number(written), significantDigits(written)];
  if (digits === significantDigits(nearest.toExponential())) return false;
  return digits.length > MOST_PRINTED_DIGITS || digits !== significantDigits(nearest.toExponential(digits.length - 1));
}

function significantDigits(written: string): string {
  const [mantissa = ''] = written.split(/e/i);
  return /[1-9](\d*[1-9])?/.exec(mantissa.replace('.', ''))?.[0] ?? '';
}

/** A sentence on why a number cannot be kept as it is written, or nothing when it can. */
export function numberProblem(written: string): string | undefined {
  const shown = written.length > EXCERPT_LENGTH ? `${written.slice(0, EXCERPT_LENGTH)}…` : written;
  if (readNumber(written) !== undefined)
    return isRounded(written) ? `${shown} would be rounded to ${Number(written)}.` : undefined;
  if (INTEGER.test(written)) return `${shown} has more than the limit of ${MOST_DIGITS} digits.`;
  return `${shown} is beyond the range of numbers.`;
}
