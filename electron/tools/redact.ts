import { isJsonObject, type Json } from '#shared/json';

const MASK = '[redacted]';

/** Shorter values, such as "1" or "true", would mask ordinary text. */
const SHORTEST_SECRET = 8;

/** The forms in which a secret tends to come back: whole, without its scheme, in a URL, or inside JSON text. */
function spellings(secret: string): string[] {
  const token = secret.replace(/^(Bearer|Basic|Token) +/i, '').toWellFormed();
  return token.length < SHORTEST_SECRET ? [] : [token, encodeURIComponent(token), JSON.stringify(token).slice(1, -1)];
}

export function redact<Value extends Json>(value: Value, secrets: string[]): Value {
  // Longest first, in case one secret holds another.
  const forms = [...new Set(secrets.flatMap(spellings))].sort((a, b) => b.length - a.length);
  if (forms.length === 0) return value;
  const mask = (text: string): string => forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
  const walk = (item: Json): Json => {
    if (typeof item === 'string') return mask(item);
    if (Array.isArray(item)) return item.map(walk);
    if (!isJsonObject(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, member]) => [mask(key), walk(member)]));
  };
  return walk(value) as Value;
}
