import { Failure } from './failure';
import { type Json, nestsDeeperThan, parseJson, stringifyJson } from './json';
import { inMiB, LIMITS } from './limits';
import { encodeText } from './text';

/** The value as the journal will give it back, so that a first run and a replay see the same thing. */
export function withinLimits(value: Json | undefined, what: string): Json {
  if (value === undefined) return null;
  if (nestsDeeperThan(value, LIMITS.nesting)) {
    throw new Failure('too_deep', `${what} is nested deeper than the limit of ${LIMITS.nesting} levels.`);
  }
  const text = stringifyJson(value);
  if (encodeText(text).length > LIMITS.valueBytes) {
    throw new Failure('too_large', `${what} is larger than the limit of ${inMiB(LIMITS.valueBytes)}.`);
  }
  return parseJson(text);
}
