import { Failure } from './failure';
import { isLarge, isNumeric, numberProblem, readNumber } from './numbers';

/** A bigint is an integer that a number cannot hold. `JSON.parse` would round it, and `JSON.stringify` throws on it. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type JsonSchema = JsonObject | boolean;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Equal values give equal text: no whitespace, and keys sorted by UTF-16 code unit. */
export function canonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isJsonObject(value)) return typeof value === 'bigint' ? String(value) : JSON.stringify(value);
  // Written as text, because a rebuilt object would move digit keys to the front.
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonicalJson(member)}`);
  return `{${members.join(',')}}`;
}

/** Whether containers nest more than `limit` deep. It looks no deeper, so it is safe to call before any other walk. */
export function nestsDeeperThan(value: Json, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit === 0 || Object.values(value).some((member) => nestsDeeperThan(member, limit - 1));
}

/** The keys of an RFC 6901 pointer such as `/steps/0`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(root: Json, pointer: string): Json | undefined {
  let value: Json | undefined = root;
  for (const key of pointerKeys(pointer)) {
    if (Array.isArray(value)) value = /^(0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
    else value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** For a person or a model to read: text stays as it is, and any other value becomes JSON text. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : writeJson(value, String);
}

/** `JSON.stringify` for any `Json`, such that `parseJson` gives the same value back. */
export function stringifyJson(value: unknown, indent?: number): string {
  // In plain digits, the float 1e20 would come back as an integer.
  return writeJson(value, (large) => (typeof large === 'number' ? large.toExponential() : String(large)), indent);
}

/**
 * `JSON.parse`, but no number changes. Throws a `SyntaxError` as that does, and the failure `invalid_number`, which
 * names the place, for a number that cannot be kept.
 */
export function parseJson<Value = Json>(text: string): Value {
  return readJson(text, (written) => (numberProblem(written) ? undefined : readNumber(written))) as Value;
}

/** For what a model or a tool has computed: as `parseJson`, but a decimal with too many digits is rounded. */
export function parseComputedJson(text: string): Json {
  return readJson(text, readNumber);
}

/** Says what is wrong with the number at that place in a value. */
function invalidNumber(path: string[], problem: string): Failure {
  const place = path.length > 0 ? `At ${path.join('.')}, ` : '';
  return new Failure('invalid_number', `${place}${problem} Put it in quotes to pass it as text.`);
}

/** Rewrites each number of JSON text that would not outlast `JSON.parse` and `JSON.stringify` as what it is. */
export function replaceInexactNumbers(text: string, replace: (written: string) => string): string {
  function isExact(written: string): boolean {
    const nearest = Number(written);
    // Most are written as JavaScript writes them, which is the quicker test.
    return !isLarge(nearest) && (String(nearest) === written || !numberProblem(written));
  }
  return replaceLongNumbers(text, (written) => (isExact(written) ? written : replace(written)));
}

/** Up to 15 digits with no exponent are always safe. This also matches inside strings, so it is only a first test. */
const LONG_NUMBER = /(?:^|[\s,:[])-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d)/;

/** Strings are stepped over quote by quote, because a pattern for a whole string overflows on a long one. */
function replaceLongNumbers(text: string, replace: (written: string) => string): string {
  if (!LONG_NUMBER.test(text)) return text;
  const tokens = /\\.|"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  let [result, copied, inString] = ['', 0, false];
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '"') inString = !inString;
    else if (!inString && LONG_NUMBER.test(token[0])) {
      result += text.slice(copied, token.index) + replace(token[0]);
      copied = tokens.lastIndex;
    }
  }
  return result + text.slice(copied);
}

type Members = Record<string, unknown>;
type Visit = { parsed: Members; quoted: Members; from?: { parent: Visit; key: string } };

/**
 * Node 20 does not tell a reviver how a number was written. So the text is parsed a second time with its inexact
 * numbers in quotes: where the first result has a number and the second a string, that string is how it was written.
 */
function readJson(text: string, read: (written: string) => Json | undefined): Json {
  const root: Members = { value: JSON.parse(text) };
  const withQuotes = replaceInexactNumbers(text, (written) => `"${written}"`);
  // A list of its own, since text may nest deeper than the call stack.
  const visits: Visit[] = withQuotes === text ? [] : [{ parsed: root, quoted: { value: JSON.parse(withQuotes) } }];
  for (const visit of visits) {
    for (const key of Object.keys(visit.parsed)) {
      const [parsed, quoted] = [visit.parsed[key], visit.quoted[key]];
      if (typeof parsed === 'object' && parsed !== null) {
        visits.push({ parsed: parsed as Members, quoted: quoted as Members, from: { parent: visit, key } });
      } else if (typeof parsed === 'number' && typeof quoted === 'string') {
        const number = read(quoted);
        if (number === undefined) throw invalidNumber(pathTo(visit, key), String(numberProblem(quoted)));
        visit.parsed[key] = number;
      }
    }
  }
  return root.value as Json;
}

function pathTo(visit: Visit, key: string): string[] {
  const keys = [key];
  for (let { from } = visit; from; { from } = from.parent) keys.push(from.key);
  // The last key only holds the root.
  return keys.slice(0, -1).reverse();
}

/** Being large itself, it stands in the text only where a large number was taken out. */
const PLACEHOLDER = 2 ** 53;

function writeJson(value: unknown, spell: (large: number | bigint) => string, indent?: number): string {
  try {
    // A replacer is several times slower, and few values need one.
    const text = JSON.stringify(value, null, indent);
    if (!/(?:^|[\s,:[])-?\d{16}/.test(text)) return text;
  } catch {
    // It has met a bigint. Any other fault comes up again below.
  }
  const spellings: string[] = [];
  function takeOutLarge(_key: string, member: unknown): unknown {
    if (typeof member === 'bigint' || (isNumeric(member) && Number.isFinite(member) && isLarge(member))) {
      spellings.push(spell(member));
      return PLACEHOLDER;
    }
    return member;
  }
  const text = JSON.stringify(value, takeOutLarge, indent);
  spellings.reverse();
  return replaceLongNumbers(text, (written) => (Number(written) === PLACEHOLDER ? String(spellings.pop()) : written));
}
