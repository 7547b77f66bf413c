import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parseComputedJson } from '../../json';
import { offsetPastNesting } from '../../json-text';
import {
  type Fault,
  isError,
  numberFaults,
  type Parsed,
  type Problem,
  repeatedKey,
  repeats,
  TOO_DEEP,
} from '../declarative/problems';

/** Strict JSON, with the place of every value. */
export function parseJsonFile(text: string): Parsed {
  const tooDeep = offsetPastNesting(text);
  if (tooDeep !== undefined) return { faults: [{ offset: tooDeep, ...TOO_DEEP }] };
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  // The errors after the first mostly follow from it.
  if (!root || errors.length > 0) return { faults: errors.slice(0, 1).map(toFault) };
  const faults = [...repeatedKeys(root), ...inexactNumbers(root, text)];
  if (faults.some(isError)) return { faults };
  return { value: parseComputedJson(text), faults, offsetOf: (problem) => offsetOf(root, problem) };
}

function toFault({ error, offset }: ParseError): Fault {
  const cause = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const rule = 'Use double quotes, and no comments or trailing commas.';
  return { offset, code: 'syntax', message: `This is not valid JSON: ${cause}. ${rule}` };
}

/** Only a warning: the last one wins, as in every JSON reader, and the digest agrees. */
function repeatedKeys({ type, children = [] }: Node): Fault[] {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const own = repeats(keys, (key) => key.value).map(
    ([, key]): Fault => ({ ...repeatedKey(key.value, key.offset), severity: 'warning' }),
  );
  return [...own, ...children.flatMap(repeatedKeys)];
}

function inexactNumbers({ type, offset, length, children = [] }: Node, text: string): Fault[] {
  if (type === 'number') return numberFaults(text.slice(offset, offset + length), offset);
  return children.flatMap((child) => inexactNumbers(child, text));
}

function offsetOf(root: Node, { path, atKey }: Pick<Problem, 'path' | 'atKey'>): number {
  const node = findNodeAtLocation(root, path);
  if (!node) return offsetOf(root, { path: path.slice(0, -1) });
  return (atKey ? (node.parent ?? node) : node).offset;
}
