import { createHash, randomBytes } from 'node:crypto';
import { Failure } from '#shared/failure';
import { canonicalJson, type Json, nestsDeeperThan } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';

export const newId = (): string => randomBytes(8).toString('hex');

export const digestOf = (value: Json): string => createHash('sha256').update(canonicalJson(value)).digest('hex');

/** The value as the journal will give it back, so that a first run and a replay see the same thing. */
export function withinLimits(value: Json | undefined, what: string): Json {
  if (value === undefined) return null;
  if (nestsDeeperThan(value, LIMITS.nesting)) {
    throw new Failure('too_deep', `${what} is nested deeper than the limit of ${LIMITS.nesting} levels.`);
  }
  const text = JSON.stringify(value);
  if (Buffer.byteLength(text) > LIMITS.valueBytes) {
    throw new Failure('too_large', `${what} is larger than the limit of ${inMiB(LIMITS.valueBytes)}.`);
  }
  return JSON.parse(text);
}

export const toColumn = (value: unknown): string | null => (value === undefined ? null : JSON.stringify(value));

export const fromColumn = <Value>(text: string | null): Value | undefined =>
  text === null ? undefined : JSON.parse(text);
