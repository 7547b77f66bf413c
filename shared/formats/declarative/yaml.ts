import { Composer, CST, isMap, isNode, isScalar, isSeq, Lexer, Parser, type Scalar, type YAMLMap } from 'yaml';
import type { Json } from '../../json';
import { LIMITS } from '../../limits';
import { readNumber } from '../../numbers';
import { type Fault, numberFaults, type Parsed, type Path, type Problem, repeatedKey, TOO_DEEP } from './problems';

const REFUSED: Partial<Record<CST.Token['type'] | CST.SourceToken['type'], string>> = {
  anchor: 'Anchors are not allowed. Write the value out, or quote text that starts with "&".',
  alias: 'Aliases are not allowed. Write the value out, or quote text that starts with "*".',
  tag: 'Tags are not allowed. Quote text that starts with "!".',
};

/** A format's own reading of a scalar, or nothing where it reads it as YAML 1.2 does. */
export type Dialect = (
  scalar: { value: Json; written: string; quoted: boolean },
  path: Path,
) => { value: Json; warning?: Pick<Fault, 'code' | 'message'> } | undefined;

type Reading = { faults: Fault[]; dialect?: Dialect };

/** One YAML document as JSON data, with the place of every value. */
export function parseYaml(text: string, dialect?: Dialect): Parsed {
  // YAML counts a lone CR as a line break, and the library does not.
  const { tokens, faults } = scan(text.replace(/\r(?!\n)/g, '\n'));
  if (faults.length > 0) return { faults };
  const [document, second] = createComposer().compose(tokens, true, text.length);
  for (const { pos, message } of document?.errors ?? [])
    faults.push({ offset: pos[0], code: 'syntax', message: `This is not valid YAML: ${message}.` });
  if (second)
    faults.push({ offset: second.range[0], code: 'syntax', message: 'A file holds one document. Move this one out.' });
  // The errors after the first mostly follow from it.
  if (faults.length > 0) return { faults: faults.slice(0, 1) };

  const root = document?.contents;
  return { value: toJson(root, [], { faults, dialect }), faults, offsetOf: (problem) => offsetOf(root, problem) };
}

function createComposer(): Composer {
  // Its own check of keys takes quadratic time.
  const composer = new Composer({ uniqueKeys: false, schema: 'core' });
  // Each error that it records holds a stack trace, and a file can have one for every byte. No option limits them.
  const record = Reflect.get(composer, 'onError');
  let failed = false;
  Reflect.set(composer, 'onError', (source: unknown, code: string, message: string, isWarning?: boolean) => {
    if (failed || isWarning) return;
    failed = true;
    record(source, code, message);
  });
  return composer;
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
    if (tokens.at(-1)?.type === 'error') return { tokens, faults };
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.nesting + 2) return { tokens, faults: [{ offset, ...TOO_DEEP }] };
  }
  return { tokens: [...tokens, ...parser.end()], faults };
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const asWritten = (node: Scalar): string => node.source ?? String(node.value);

function toJson(node: unknown, path: Path, reading: Reading): Json {
  if (isScalar(node)) return scalarToJson(node, path, reading);
  if (!isSeq(node) && !isMap(node)) return null;
  if (path.length === LIMITS.nesting) reading.faults.push({ offset: startOf(node), ...TOO_DEEP });
  return isMap(node)
    ? mapToJson(node, path, reading)
    : node.items.map((item, index) => toJson(item, [...path, index], reading));
}

function mapToJson(node: YAMLMap, path: Path, reading: Reading): Json {
  const members = new Map<string, Json>();
  for (const { key, value } of node.items) {
    if (!isScalar(key)) {
      const message = 'A key must be text. Quote a value that starts with "{{" or "[".';
      reading.faults.push({ offset: startOf(key), code: 'yaml-feature', message });
      continue;
    }
    const name = asWritten(key);
    if (members.has(name)) reading.faults.push(repeatedKey(name, startOf(key)));
    members.set(name, toJson(value, [...path, name], reading));
  }
  return Object.fromEntries(members);
}

function scalarToJson(node: Scalar, path: Path, { faults, dialect }: Reading): Json {
  const [written, offset] = [asWritten(node), startOf(node)];
  const scalar = { value: node.value as Json, written, quoted: node.type !== 'PLAIN' };
  const { value, warning } = dialect?.(scalar, path) ?? { value: scalar.value };
  if (warning) faults.push({ offset, severity: 'warning', ...warning });
  if (typeof value !== 'number') return value;
  const decimal = /^0[xo]/.test(written) ? String(BigInt(written)) : written;
  faults.push(...numberFaults(decimal, offset));
  return readNumber(decimal) ?? null;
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
