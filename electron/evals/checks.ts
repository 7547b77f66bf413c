// The checks that need no model.
import type { CaseCheck } from '#shared/contract/evals';
import { asText, canonicalJson, isJsonObject, type Json, type JsonSchema, stringifyJson } from '#shared/json';
import { describeIssues, schemaIssues } from '#shared/schema';
import type { Finding } from './cell-store';
import { previewOf } from './preview';

const MOST_ISSUES = 5;
/** How much of two texts is shown before the place where they part. */
const LEAD_IN = 40;

export function check({ kind, expected }: CaseCheck, output: Json): Finding {
  const reason =
    kind === 'exact'
      ? firstDifference(expected, output, [])
      : kind === 'schema'
        ? describeIssues(schemaIssues(expected as JsonSchema, output).slice(0, MOST_ISSUES))
        : missingText(asText(expected), output);
  return reason ? { passed: false, reason } : { passed: true };
}

const textsIn = (value: Json): string[] => {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
};

/** In JSON text a quote or a line break is escaped, so the texts inside a value are searched as well. */
function missingText(wanted: string, output: Json): string | undefined {
  const isThere = [asText(output), ...textsIn(output)].some((text) => text.normalize().includes(wanted.normalize()));
  return isThere ? undefined : `The output does not contain ${shown(wanted)}.`;
}

const shown = (value: Json | undefined): string => (value === undefined ? 'nothing' : previewOf(stringifyJson(value)));

function firstDifference(expected: Json | undefined, actual: Json | undefined, path: string[]): string | undefined {
  const areAlike = Array.isArray(expected) ? Array.isArray(actual) : isJsonObject(expected) && isJsonObject(actual);
  if (areAlike) {
    const [wanted, found] = [new Map(Object.entries(expected ?? {})), new Map(Object.entries(actual ?? {}))];
    for (const key of new Set([...wanted.keys(), ...found.keys()])) {
      const difference = firstDifference(wanted.get(key), found.get(key), [...path, key]);
      if (difference) return difference;
    }
    return undefined;
  }
  if (expected !== undefined && actual !== undefined && canonicalJson(expected) === canonicalJson(actual))
    return undefined;
  const [wanted, found] =
    typeof expected === 'string' && typeof actual === 'string' ? fromParting(expected, actual) : [expected, actual];
  return `Expected ${shown(wanted)}${path.length > 0 ? ` at ${path.join('.')}` : ''}, and got ${shown(found)}.`;
}

function fromParting(a: string, b: string): string[] {
  let common = 0;
  while (a[common] === b[common]) common++;
  return common <= 2 * LEAD_IN ? [a, b] : [a, b].map((text) => `…${text.slice(common - LEAD_IN).toWellFormed()}`);
}
