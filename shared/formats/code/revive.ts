// This runs in the guest too.
import type { Json, JsonSchema } from '../../json';

/** Input as its types declare it. */
export function revive(value: Json, _schema: JsonSchema): unknown {
  return value;
}
