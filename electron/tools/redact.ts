import type { Json } from '#shared/json';
import { MARK } from './secrets/placeholder';
import { anyOf, spellingsOf } from './secrets/spellings';
import { mapText } from './secrets/text';

/** Replaces these secrets with the bare mark, which does not say which of them stood there. */
export function redact<Value extends Json>(value: Value, secrets: string[]): Value {
  const pattern = new RegExp(anyOf(secrets.flatMap(spellingsOf).map(([, text]) => text)), 'g');
  return mapText(value, (text) => text.replace(pattern, MARK));
}
