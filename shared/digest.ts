import { sha256 } from '#sha256';
import { canonicalJson, type Json } from './json';

/** Equal values have equal digests, whatever the order of their keys. */
export const digestOf = (value: Json): string => sha256(canonicalJson(value));
