// The ways in which a cases file may write its checks.
import type { CaseCheck, CheckKind } from '#shared/contract/evals';
import { schemaProblems } from '#shared/formats/declarative/json-schema';
import { error, type Path, type Problem } from '#shared/formats/declarative/problems';
import { asText, isJsonObject, type Json, type JsonObject } from '#shared/json';
import { isWhole } from '#shared/numbers';
import { didYouMean } from '#shared/suggest';

const KINDS = new Map<string, CheckKind>([
  ['exact', 'exact'],
  ['equals', 'exact'],
  ['expected_output', 'exact'],
  ['contains', 'contains'],
  ['schema', 'schema'],
  ['judge', 'judge'],
  ['rubric', 'judge'],
]);

/** Each holds checks, as an object or a list. */
const GROUPS = ['checks', 'check', 'assert'];
/** Each holds checks in the same way, or else the exact output. */
const EXPECTATIONS = ['expect', 'expected', 'output'];

export const CHECK_KEYS = [...KINDS.keys(), ...GROUPS, ...EXPECTATIONS];

export type Found = CaseCheck | Problem;

export const isProblem = (found: Found): found is Problem => 'path' in found;

export function unknownKey(path: Path, known: string[], remedy: string): Problem {
  const key = String(path.at(-1));
  const message = `"${key}" is not a key here. ${didYouMean(key, known) ?? remedy}`;
  return { ...error(path, 'unknown-key', message), atKey: true };
}

const USUAL = 'exact, contains, schema, judge';

/** The checks that one of `CHECK_KEYS` stands for, and what is wrong with them. `path` ends with that key. */
export function checksUnder(key: string, value: Json, path: Path): Found[] {
  const kind = KINDS.get(key);
  if (kind) return checksOf(kind, value, path);
  if (GROUPS.includes(key) || [value].flat().some(namesACheck)) return group(value, path);
  return checksOf('exact', value, path);
}

const typedKind = ({ type, kind = type }: JsonObject): CheckKind | undefined =>
  typeof kind === 'string' ? KINDS.get(kind) : undefined;

const namesACheck = (value: Json): boolean =>
  isJsonObject(value) && (typedKind(value) !== undefined || Object.keys(value).some((key) => KINDS.has(key)));

function group(value: Json, path: Path): Found[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => group(item, [...path, index]));
  if (!isJsonObject(value)) return [error(path, 'invalid-value', `A check is an object with one of ${USUAL}.`)];
  if ('type' in value || 'kind' in value) return typed(value, path);
  return Object.entries(value).flatMap(([key, member]) => {
    const kind = KINDS.get(key);
    return kind
      ? checksOf(kind, member, [...path, key])
      : unknownKey([...path, key], [...KINDS.keys()], `Remove it, or use one of ${USUAL}.`);
  });
}

/** As in `{type: contains, value: Hello}`. */
function typed(check: JsonObject, path: Path): Found[] {
  const kindKey = 'kind' in check ? 'kind' : 'type';
  const kind = typedKind(check);
  if (!kind) return [error([...path, kindKey], 'invalid-value', `The ${kindKey} of a check is one of ${USUAL}.`)];
  const valueKey = ['value', 'expected'].find((key) => key in check);
  const others = Object.keys(check).filter((key) => key !== kindKey && key !== valueKey);
  if (others.length > 0)
    return others.map((key) => unknownKey([...path, key], ['value'], `This check has only a ${kindKey} and a value.`));
  if (!valueKey) return [error(path, 'missing-key', 'This check has no value. Add it.')];
  return checksOf(kind, check[valueKey] ?? null, [...path, valueKey]);
}

/** A list of texts is one check for each. */
export function checksOf(kind: CheckKind, expected: Json, path: Path): Found[] {
  if (kind === 'exact') return [{ kind, expected }];
  if (kind === 'schema') {
    const problems = schemaProblems(expected, path.slice(-1));
    const placed = problems.map((problem) => ({ ...problem, path: [...path.slice(0, -1), ...problem.path] }));
    return placed.length > 0 ? placed : [{ kind, expected }];
  }
  if (Array.isArray(expected) && expected.length > 0)
    return expected.flatMap((item, index) => checksOf(kind, item, [...path, index]));
  if (typeof expected === 'string' && expected.trim() !== '') return [{ kind, expected }];
  // A fraction has lost how it was written, and 1.5 is not 1.50.
  if (kind === 'contains' && isWhole(expected)) return [{ kind, expected: asText(expected) }];
  const wanted = kind === 'judge' ? 'what the judge is to decide, as text' : 'the text to look for, in quotes';
  return [error(path, 'invalid-value', `A ${kind} check needs ${wanted}, or a list of such texts.`)];
}
