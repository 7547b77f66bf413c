import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { canonicalJson, type Json } from '../../json';
import { encodeText } from '../../text';
import { type Path, type Problem, pathText } from '../declarative/problems';

export type Digest = `sha256:${string}`;

const MOST = { depth: 32, values: 16_384, items: 4_096, keys: 256, bytes: 1_048_576 };
const LONE_SURROGATE = /\p{Surrogate}/u;

const hashedBytes = (domain: string, value: Json): Uint8Array =>
  encodeText(`agentplat.workflows/${domain}/v1\0${canonicalJson(value)}`);

export const digestOf = (domain: string, value: Json): Digest =>
  `sha256:${bytesToHex(sha256(hashedBytes(domain, value)))}`;

/** Why a value has no canonical text, and so no digest. */
export function digestProblems(domain: string, root: Json): Problem[] {
  const problems: Problem[] = [];
  let values = 0;

  function refuse(path: Path, reason: string): void {
    problems.push({ path, code: 'not-canonical', message: `${pathText(path) || 'The definition'} ${reason}` });
  }

  function visit(value: Json, path: Path): void {
    if (++values === MOST.values + 1) refuse([], `holds more than ${MOST.values} values. Shorten it.`);
    const reason = path.length > MOST.depth ? `is more than ${MOST.depth} levels deep. Flatten it.` : faultOf(value);
    if (reason) refuse(path, reason);
    else if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, [...path, index]);
    else if (typeof value === 'object')
      for (const [key, item] of Object.entries(value ?? {})) visit(item, [...path, key]);
  }

  visit(root, []);
  if (problems.length === 0 && hashedBytes(domain, root).length > MOST.bytes)
    refuse([], `is over ${MOST.bytes} bytes as canonical JSON. Shorten it.`);
  return problems;
}

function faultOf(value: Json): string | undefined {
  if (typeof value === 'string' && LONE_SURROGATE.test(value)) return 'holds half of a surrogate pair. Remove it.';
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
    return 'is beyond 2⁵³, where only an integer in plain digits is exact. Write it so, or as text.';
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value))
    return value.length > MOST.items ? `has more than ${MOST.items} items. Shorten it.` : undefined;
  const keys = Object.keys(value);
  if (keys.length > MOST.keys) return `has more than ${MOST.keys} keys. Shorten it.`;
  return keys.some((key) => LONE_SURROGATE.test(key))
    ? 'has a key with half of a surrogate pair. Remove it.'
    : undefined;
}
