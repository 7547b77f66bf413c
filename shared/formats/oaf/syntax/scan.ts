export const TYPE_WORDS = ['string', 'int', 'float', 'bool', 'list', 'map'] as const;

export const KEYWORDS: ReadonlySet<string> = new Set([
  ...['workflow', 'agent', 'state', 'flow', 'config', 'start', 'end', 'when', 'and', 'or', 'not', 'true', 'false'],
  ...TYPE_WORDS,
]);

/** `text` is a triple-quoted string. `unclosed` runs to the end of the source, and `invalid` is one character. */
export type SpanKind =
  'keyword' | 'name' | 'number' | 'string' | 'text' | 'symbol' | 'comment' | 'unclosed' | 'invalid';

/** Offsets are in UTF-16 units, and `to` is exclusive. */
export type Span = { kind: SpanKind; from: number; to: number };

const SPACE = /[ \t\r\n]*/y;
const WORD = /[A-Za-z_][\w-]*/y;
const CHARACTER = /./suy;
const PATTERNS: [SpanKind, RegExp][] = [
  ['symbol', /->|[=!<>]=|[{}[\]():,@<>]/y],
  ['number', /-?\d+(?:\.\d+)?/y],
  ['comment', /\/\/[^\r\n]*/y],
];

/** Every span of any text, broken or not, so that the lexer and the editor's highlighting share one reading. */
export function* scan(source: string): Generator<Span> {
  let from = matchEnd(SPACE, source, source.startsWith('\uFEFF') ? 1 : 0);
  while (from < source.length) {
    const span = spanAt(source, from);
    yield span;
    from = matchEnd(SPACE, source, span.to);
  }
}

function spanAt(source: string, from: number): Span {
  if (source[from] === '"') return quotedAt(source, from);
  let to = matchEnd(WORD, source, from);
  if (to > from) {
    if (source.startsWith('->', to - 1)) to--;
    return { kind: KEYWORDS.has(source.slice(from, to)) ? 'keyword' : 'name', from, to };
  }
  for (const [kind, pattern] of PATTERNS) {
    to = matchEnd(pattern, source, from);
    if (to > from) return { kind, from, to };
  }
  return { kind: 'invalid', from, to: matchEnd(CHARACTER, source, from) };
}

function quotedAt(source: string, from: number): Span {
  if (source.startsWith('"""', from)) {
    const close = source.indexOf('"""', from + 3);
    if (close >= 0) return { kind: 'text', from, to: close + 3 };
  } else {
    for (let at = from + 1; at < source.length; at += source[at] === '\\' ? 2 : 1) {
      if (source[at] === '"') return { kind: 'string', from, to: at + 1 };
    }
  }
  return { kind: 'unclosed', from, to: source.length };
}

function matchEnd(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(source) ? pattern.lastIndex : from;
}
