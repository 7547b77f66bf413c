import { type SpanKind, scan } from './scan';
import { type Position, syntaxFailure } from './tree';

/** The `text` of a string is its content, with escapes decoded or indentation removed. */
export type Token = Position & { kind: SpanKind | 'eof'; text: string };

const ESCAPES: Record<string, string> = { '\\"': '"', '\\\\': '\\', '\\n': '\n', '\\t': '\t' };

const ADVICE: [characters: string, advice: string][] = [
  ['#/', 'A comment starts with //.'],
  ['=', 'Compare with ==, and give a property its value with a colon.'],
  ['!', 'Write != or "not".'],
  ['&', 'Write "and".'],
  ['|', 'Write "or".'],
  ["'“”‘’`", 'Put text in straight double quotes.'],
  [';', 'Nothing separates entries; remove it.'],
  ['.+', 'Write numbers like 5, -5 or 0.5.'],
  ['-→', 'An edge is written with ->.'],
];

export const normalizeLines = (source: string): string => source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** Returns an `eof` token. Throws a syntax failure at the first thing that is no token. */
export function* tokenize(raw: string): Generator<Token, Token> {
  const source = normalizeLines(raw);
  const positionOf = locator(source);
  for (const { kind, from, to } of scan(source)) {
    if (kind === 'comment') continue;
    const at = positionOf(from);
    const written = source.slice(from, to);
    if (kind === 'invalid') throw syntaxFailure(at, 'unexpected_character', strayCharacter(written));
    if (kind === 'unclosed') {
      const quote = written.startsWith('"""') ? '"""' : '"';
      throw syntaxFailure(at, 'unclosed_string', `This string is never closed. End it with ${quote}.`);
    }
    yield { kind, text: contentOf(kind, written), line: at.line, column: at.column };
  }
  return { kind: 'eof', text: '', ...positionOf(source.length) };
}

/** Offsets must be asked for in rising order. */
function locator(source: string): (offset: number) => Position {
  let line = 1;
  let lineStart = 0;
  let lineEnd = source.indexOf('\n');
  return (offset) => {
    while (lineEnd >= 0 && lineEnd < offset) {
      line++;
      lineStart = lineEnd + 1;
      lineEnd = source.indexOf('\n', lineStart);
    }
    return { line, column: offset - lineStart + 1 };
  };
}

function contentOf(kind: SpanKind, written: string): string {
  if (kind === 'string') return written.slice(1, -1).replace(/\\./gs, (pair) => ESCAPES[pair] ?? pair);
  return kind === 'text' ? dedent(written.slice(3, -3)) : written;
}

function dedent(text: string): string {
  const isFilled = (line: string): boolean => line.trim() !== '';
  const lines = text.split('\n');
  const indent = lines.filter(isFilled).reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  return lines
    .slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1)
    .map((line) => line.slice(indent))
    .join('\n');
}

function strayCharacter(character: string): string {
  const codePoint = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const shown = /[\p{C}\p{Z}]/u.test(character) ? codePoint : `"${character}"`;
  const fallback = /\p{L}/u.test(character) ? 'A name may hold only ASCII letters, digits, _ and -.' : 'Remove it.';
  const advice = ADVICE.find(([characters]) => characters.includes(character))?.[1] ?? fallback;
  return `Unexpected character ${shown}. ${advice}`;
}
