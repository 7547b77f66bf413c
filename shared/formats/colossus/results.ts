// The format has each condition, parallel and foreach repeat the input and the results before it, so a loop's result
// grows with the square of its input. Where that would pass the limits on a value, the repeats are left out.
import type { Json, JsonObject } from '../../json';
import { LIMITS } from '../../limits';
import { addSize, fitsLimits, sizeOf } from '../declarative/size';

export interface Result<Value extends Json = Json> {
  /** What pointers see: the format's full shape if that is within the limits, and otherwise `brief`. */
  value: Value;
  /** Without repeats. Only this counts against the limits. */
  brief: Value;
  /** Whether `value` is the brief form because the full one was too large. */
  shortened?: boolean;
}

export const plainResult = (value: Json): Result => ({ value, brief: value });

export function containerResult<Value extends Json>(full: Value | undefined, brief: Value): Result<Value> {
  return full !== undefined && fitsLimits(full) ? { value: full, brief } : { value: brief, brief, shortened: true };
}

export const valuesOf = (results: Iterable<[string, Result]>): JsonObject =>
  Object.fromEntries([...results].map(([id, { value }]) => [id, value]));

export const briefsOf = (results: Iterable<[string, Result]>): JsonObject =>
  Object.fromEntries([...results].map(([id, { brief }]) => [id, brief]));

/** Results by their ids, as one value. */
export const combined = (results: ReadonlyMap<string, Result>): Result<JsonObject> =>
  containerResult(valuesOf(results), briefsOf(results));

/** The result of a foreach or a parallel step, gathered from its iterations or branches. */
export interface ResultList {
  /** Throws as soon as the brief forms alone are too large. */
  set(index: number, full: () => JsonObject, brief: JsonObject): void;
  result(): Result;
}

/** `bytes` is the size of the results before the list. */
export function createResultList(bytes: number): ResultList {
  const briefs: Json[] = [];
  let fulls: Json[] | undefined = [];
  let [briefBytes, fullBytes] = [bytes, 0];
  return {
    set(index, full, brief) {
      briefBytes = addSize(briefBytes, brief, 'The output');
      briefs[index] = brief;
      if (!fulls) return;
      const entry = full();
      fulls[index] = entry;
      fullBytes += sizeOf(entry);
      // From here on, making them would only cost time and memory.
      if (fullBytes > LIMITS.valueBytes) fulls = undefined;
    },
    result: () => containerResult(fulls, briefs),
  };
}
