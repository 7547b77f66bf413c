import { Failure } from './failure';
import { type Json, nestsDeeperThan, parseJson, stringifyJson } from './json';
import { inMiB, LIMITS } from './limits';
import { MOST_DIGITS } from './numbers';
import { encodeText } from './text';

export const tooManyCalls = (): Failure =>
  new Failure('too_many_calls', `The run reached the limit of ${LIMITS.callsPerRun.toLocaleString('en')} calls.`);

/** The value as the journal will give it back, so that a first run and a replay see the same thing. */
export function withinLimits(value: Json | undefined, what: string): Json {
  if (value === undefined) return null;
  if (nestsDeeperThan(value, LIMITS.nesting)) {
    throw new Failure('too_deep', `${what} is nested deeper than the limit of ${LIMITS.nesting} levels.`);
  }
  const unwritable = findUnwritable(value);
  if (unwritable) {
    const { found, path } = unwritable;
    const place = path.length > 0 ? ` at ${path.join('.')}` : '';
    throw new Failure('invalid_number', `${what} has ${found}${place}, which cannot be kept. Pass it as text.`);
  }
  const text = stringifyJson(value);
  // Escapes would count each line break and quote twice, and refuse a file that is within the limit.
  if (encodeText(typeof value === 'string' ? value : text).length > LIMITS.valueBytes) {
    throw new Failure('too_large', `${what} is larger than the limit of ${inMiB(LIMITS.valueBytes)}.`);
  }
  return parseJson(text);
}

const FIRST_TOO_LONG = 10n ** BigInt(MOST_DIGITS);

/** Code can make numbers that no JSON text gives. */
function findUnwritable(value: Json): { found: string; path: string[] } | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return { found: String(value), path: [] };
  if (typeof value === 'bigint' && (value >= FIRST_TOO_LONG || -value >= FIRST_TOO_LONG))
    return { found: `an integer of more than ${MOST_DIGITS} digits`, path: [] };
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [index, member] of Object.values(value).entries()) {
    const inner = findUnwritable(member);
    if (inner) return { ...inner, path: [String(Object.keys(value)[index]), ...inner.path] };
  }
  return undefined;
}
