// The JSON Schema validator knows no bigint. It asks of a large number only how it is ordered against others and what
// divides it, so each is swapped for a number that gives the same answers.
import { dereference, type Schema } from '@cfworker/json-schema';
import { isJsonObject, type Json } from './json';
import { isLarge, isWhole, type Numeric } from './numbers';

/** Stand-ins count outwards from here, in steps that a number can take. */
const FIRST_STAND_IN = 1e16;
/** Divisors that lie beyond every stand-in, and so divide none, count from here. */
const FIRST_NON_DIVISOR = 1e17;
const STEP = 16;

export interface Plain {
  /** Always a copy, since the validator annotates the schema that it is given. */
  schema: Json;
  value: Json;
  /** Puts the real numbers back into one of the validator's messages. */
  restore(message: string): string;
}

export function withoutBigInts(schema: Json, value: Json): Plain {
  const large = largeNumbersIn([schema, value]);
  if (!large.some((number) => typeof number === 'bigint'))
    return { schema: mapLarge(schema, (number) => number), value, restore: (message) => message };

  const magnitudes = [...new Set(large.map(magnitudeOf))].sort((a, b) => (a < b ? -1 : 1));
  const standIns = new Map(magnitudes.map((magnitude, rank) => [magnitude, FIRST_STAND_IN + STEP * rank]));
  const originals = new Map<number, Numeric>([...standIns].map(([magnitude, standIn]) => [standIn, magnitude]));
  const standInFor = (number: Numeric): number => (number < 0 ? -1 : 1) * Number(standIns.get(magnitudeOf(number)));

  const plain = mapLarge(schema, standInFor);
  // No stand-in can keep every divisor, so `multipleOf` is decided here, and the schema is given the verdicts.
  for (const part of withMultipleOf(plain)) {
    const { multipleOf } = part;
    const divisor = originals.get(multipleOf) ?? multipleOf;
    const nonDivisor = FIRST_NON_DIVISOR + STEP * originals.size;
    originals.set(nonDivisor, divisor);
    const offenders = large.filter((number) => !isMultiple(BigInt(number), divisor)).map(standInFor);
    const forLarge = { if: { not: { enum: offenders } }, else: { multipleOf: nonDivisor } };
    const forOthers = {
      if: { anyOf: [{ minimum: FIRST_STAND_IN }, { maximum: -FIRST_STAND_IN }] },
      else: { multipleOf },
    };
    Object.assign(part, { multipleOf: undefined, allOf: [...(part.allOf ?? []), forLarge, forOthers] });
  }
  return {
    schema: plain,
    value: mapLarge(value, standInFor),
    restore: (message) => message.replace(/\d{17,}/g, (digits) => String(originals.get(Number(digits)) ?? digits)),
  };
}

const isLargeNumber = (value: Json): value is Numeric => isWhole(value) && isLarge(value);

const magnitudeOf = (number: Numeric): bigint => BigInt(number < 0 ? -number : number);

function largeNumbersIn(value: Json, found: Numeric[] = []): Numeric[] {
  if (isLargeNumber(value)) found.push(value);
  else if (typeof value === 'object') for (const member of Object.values(value ?? {})) largeNumbersIn(member, found);
  return found;
}

function mapLarge(value: Json, map: (large: Numeric) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapLarge(item, map));
  if (!isJsonObject(value)) return isLargeNumber(value) ? map(value) : value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapLarge(member, map)]));
}

function withMultipleOf(schema: Json): (Schema & { multipleOf: number })[] {
  const parts = new Set(Object.values(dereference(schema as Schema)));
  return [...parts].filter(
    (part): part is Schema & { multipleOf: number } => isJsonObject(part) && typeof part.multipleOf === 'number',
  );
}

/** The divisor counts as the decimal that it is written as, so every integer is a multiple of 0.01. */
function isMultiple(integer: bigint, divisor: Numeric): boolean {
  if (divisor <= 0) return false;
  const [, whole, fraction = '', exponent = '0'] = /^(\d+)(?:\.(\d+))?(?:e(.+))?$/.exec(String(divisor)) ?? [];
  const shift = Number(exponent) - fraction.length;
  const scale = (power: number): bigint => 10n ** BigInt(Math.max(power, 0));
  return (integer * scale(-shift)) % (BigInt(`${whole}${fraction}`) * scale(shift)) === 0n;
}
