import { Failure } from '../../failure';
import { type Json, stringifyJson } from '../../json';
import { inMiB, LIMITS } from '../../limits';
import { encodeText } from '../../text';

type Size = { bytes: number; depth: number };

// Results embed earlier results, so their text can double at every step while memory hardly grows.
// Measuring each container once finds that out without ever writing the text.
const measured = new WeakMap<object, Size>();

/** Most keys and values are ASCII, and encoding them would be most of the work. */
const bytesOf = (json: string): number => (/\P{ASCII}/u.test(json) ? encodeText(json).length : json.length);

function measure(value: Json): Size {
  if (typeof value !== 'object' || value === null) return { bytes: bytesOf(stringifyJson(value)), depth: 0 };
  const known = measured.get(value);
  if (known) return known;
  const size = { bytes: 1, depth: 1 };
  for (const [key, item] of Object.entries(value)) {
    const inner = measure(item);
    size.bytes += inner.bytes + 1 + (Array.isArray(value) ? 0 : measure(key).bytes + 1);
    size.depth = Math.max(size.depth, inner.depth + 1);
    if (size.bytes > LIMITS.valueBytes) break;
  }
  measured.set(value, size);
  return size;
}

/** As JSON. Counting stops soon after the limit on a value. */
export const sizeOf = (value: Json): number => measure(value).bytes;

export function fitsLimits(value: Json): boolean {
  const { bytes, depth } = measure(value);
  return bytes <= LIMITS.valueBytes && depth <= LIMITS.nesting;
}

/** Adds a value's size as JSON to a running total, and fails past the limits on a value. */
export function addSize(total: number, value: Json, subject: string): number {
  const { bytes, depth } = measure(value);
  if (depth > LIMITS.nesting)
    throw new Failure('too_large', `${subject} nests deeper than the limit of ${LIMITS.nesting} levels.`);
  if (total + bytes > LIMITS.valueBytes)
    throw new Failure('too_large', `${subject} grew past the limit of ${inMiB(LIMITS.valueBytes)}.`);
  return total + bytes;
}

export function withinLimits<Value extends Json>(value: Value, subject: string): Value {
  addSize(0, value, subject);
  return value;
}
