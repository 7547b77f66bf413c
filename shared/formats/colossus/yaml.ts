import { Composer, CST, isMap, isNode, isScalar, isSeq, Lexer, Parser, type Scalar, type YAMLMap } from 'yaml';
import type { Json } from '../../json';
import { LIMITS } from '../../limits';
import { type Fault, type Parsed, type Path, type Problem, repeatedKey, TOO_DEEP } from '../declarative/problems';

const REFUSED: Partial<Record<CST.Token['type'] | CST.SourceToken['type'], string>> = {
  anchor: 'Anchors are not allowed. Write the value out, or quote text that starts with "&".',
  alias: 'Aliases are not allowed. Write the value out, or quote text that starts with "*".',
  tag: 'Tags are not allowed. Quote text that starts with "!".',
};

/** One YAML document as JSON data. */
export function parseYaml(text: string): Parsed {
  // YAML counts a lone CR as a line break, and the library does not.
  const { tokens, faults } = scan(text.replace(/\r(?!\n)/g, '\n'));
  if (faults.length > 0) return { faults };
  // The composer's own check of keys takes quadratic time.
  const [document, second] = new Composer({ uniqueKeys: false, schema: 'core' }).compose(tokens, true, text.length);
  for (const { pos, message } of document?.errors ?? [])
    faults.push({ offset: pos[0], code: 'syntax', message: `This is not valid YAML: ${message}.` });
  if (second)
    faults.push({ offset: second.range[0], code: 'syntax', message: 'A file holds one document. Move this one out.' });
  if (faults.length > 0) return { faults };

  const root = document?.contents;
  return { value: toJson(root, [], faults), faults, offsetOf: (problem) => offsetOf(root, problem) };
}

/** Feeds the parser by hand, to stop before deep nesting reaches anything recursive. */
function scan(text: string): { tokens: CST.Token[]; faults: Fault[] } {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const faults: Fault[] = [];
  let inScalar = false;
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    const message = inScalar ? undefined : REFUSED[CST.tokenType(lexeme) ?? 'space'];
    if (message) faults.push({ offset, code: 'yaml-feature', message });
    inScalar = lexeme === CST.SCALAR;
    tokens.push(...parser.next(lexeme));
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.nesting + 2) return { tokens, faults: [{ offset, ...TOO_DEEP }] };
  }
  return { tokens: [...tokens, ...parser.end()], faults };
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const asWritten = (node: Scalar): string => node.source ?? String(node.value);

function toJson(node: unknown, path: Path, faults: Fault[]): Json {
  if (isScalar(node)) return scalarToJson(node, path, faults);
  if (isSeq(node)) return node.items.map((item, index) => toJson(item, [...path, index], faults));
  return isMap(node) ? mapToJson(node, path, faults) : null;
}

function mapToJson(node: YAMLMap, path: Path, faults: Fault[]): Json {
  const members = new Map<string, Json>();
  for (const { key, value } of node.items) {
    if (!isScalar(key)) {
      const message = 'A key must be text. Quote a value that starts with "{{" or "[".';
      faults.push({ offset: startOf(key), code: 'yaml-feature', message });
      continue;
    }
    const name = asWritten(key);
    if (members.has(name)) faults.push(repeatedKey(name, startOf(key)));
    members.set(name, toJson(value, [...path, name], faults));
  }
  return Object.fromEntries(members);
}

function scalarToJson(node: Scalar, [section]: Path, faults: Fault[]): Json {
  const value = node.value as Json;
  const written = asWritten(node);
  const offset = startOf(node);
  if (typeof value === 'number') {
    // `version: 1.0` is the text "1.0".
    if (section === 'metadata') return written;
    if (!Number.isFinite(value) || (/^[-+]?\d+$/.test(written) && !Number.isSafeInteger(value)))
      faults.push({
        offset,
        code: 'invalid-number',
        message: `JSON cannot hold ${written} exactly. Put it in quotes.`,
      });
  }
  const inStep = section === 'steps' || section === 'compensation';
  if (!inStep || node.type !== 'PLAIN' || !/^(yes|no|on|off)$/i.test(written)) return value;
  const truth = /^(yes|on)$/i.test(written);
  const message = `In a step, a bare ${written} is read as ${truth}. Write ${truth}, or quote it to mean the word.`;
  faults.push({ offset, severity: 'warning', code: 'bare-boolean', message });
  return truth;
}

function offsetOf(root: unknown, { path, atKey }: Problem): number {
  let node = root;
  let key: unknown;
  for (const name of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && asWritten(item.key) === name)
      : undefined;
    const next = isSeq(node) ? node.items[Number(name)] : (pair?.value ?? pair?.key);
    if (next === undefined) break;
    [key, node] = [pair?.key, next];
  }
  return startOf(key && (atKey || !isScalar(node)) ? key : node);
}
