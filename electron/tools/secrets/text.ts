import { isJsonObject, type Json } from '#shared/json';

/** Changes every string, keys included. Whatever has no change in it is returned as the same object. */
export function mapText<Value extends Json>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) {
    const items = value.map((item) => mapText(item, change));
    return items.every((item, index) => item === value[index]) ? value : (items as Value);
  }
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value);
  const changed = mapText(entries, change);
  return changed === entries ? value : (Object.fromEntries(changed) as Value);
}

/** Every string, keys included, with the path to it. */
export function* textsIn(value: Json, path: string[] = []): Generator<{ text: string; path: string[] }> {
  if (typeof value === 'string') yield { text: value, path };
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    yield { text: key, path };
    yield* textsIn(member, [...path, key]);
  }
}
