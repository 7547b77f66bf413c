import { isFailure } from '../../failure';
import type { Json } from '../../json';
import { inMiB, LIMITS } from '../../limits';
import { numberProblem, readNumber } from '../../numbers';
import { decodeText } from '../../text';
import type { Diagnostic } from '../format';

export type Path = (string | number)[];

/** Something wrong with a document's data, before it is traced back to a line. */
export type Problem = {
  path: Path;
  code: string;
  message: string;
  severity?: Diagnostic['severity'];
  /** The key itself is at fault, rather than its value. */
  atKey?: boolean;
};

export const error = (path: Path, code: string, message: string): Problem => ({ path, code, message });

export const warning = (path: Path, code: string, message: string): Problem => ({
  path,
  code,
  message,
  severity: 'warning',
});

/** A file that was read as data. */
export interface Document {
  /** Absent when the syntax is broken. */
  value?: Json;
  diagnostics: Diagnostic[];
  /** Points at the problem's value or, when that is missing, at the nearest one around it. */
  locate(problem: Problem): Diagnostic;
}

/** What a syntax gives: its data and faults, with places as offsets into the text. */
export interface Parsed {
  value?: Json;
  faults: Fault[];
  offsetOf?(problem: Problem): number;
}

export type Fault = Pick<Problem, 'code' | 'message' | 'severity'> & { offset: number };

export const TOO_DEEP = {
  code: 'too-deep',
  message: `This nests deeper than the limit of ${LIMITS.nesting} levels. Flatten it.`,
};

export const repeatedKey = (key: string, offset: number): Fault => ({
  offset,
  code: 'repeated-key',
  message: `The key "${key}" appears twice. Remove one.`,
});

/** What keeps a number in a file from being read as it is written. A program may round its own constants. */
export function numberFaults(written: string, offset: number): Fault[] {
  const problem = numberProblem(written);
  if (!problem) return [];
  const message = `${problem} Put it in quotes to keep it as text.`;
  if (readNumber(written) === undefined) return [{ offset, code: 'invalid-number', message }];
  return [{ offset, code: 'rounded-number', severity: 'warning', message }];
}

export function readDocument(
  file: string,
  bytes: Uint8Array,
  parse: (text: string) => Parsed,
  limit: number = LIMITS.definitionBytes,
): Document {
  const text = readText(bytes, limit);
  const { value, faults, offsetOf }: Parsed = typeof text === 'string' ? parse(text) : { faults: [text] };
  const lineBreaks = typeof text === 'string' ? [...text.matchAll(/\r\n?|\n/g)] : [];
  const lineStarts = [0, ...lineBreaks.map((match) => match.index + match[0].length)];

  function toDiagnostic({ offset, code, message, severity = 'error' }: Fault): Diagnostic {
    const index = lineStarts.findLastIndex((start) => start <= offset);
    return { severity, file, line: index + 1, column: offset - (lineStarts[index] ?? 0) + 1, code, message };
  }

  return {
    value: faults.some(isError) ? undefined : value,
    diagnostics: firstOf(faults).map(toDiagnostic),
    locate: (problem) => toDiagnostic({ ...problem, offset: offsetOf?.(problem) ?? 0 }),
  };
}

function readText(bytes: Uint8Array, limit: number): string | Fault {
  if (bytes.length > limit) {
    const message = `The file is over the limit of ${inMiB(limit)}. Shorten or split it.`;
    return { offset: 0, code: 'too-large', message };
  }
  try {
    return decodeText(bytes);
  } catch {
    return { offset: 0, code: 'encoding', message: 'The file is not UTF-8 text. Save it as UTF-8.' };
  }
}

export const isError = ({ severity }: Pick<Problem, 'severity'>): boolean => severity !== 'warning';

const MOST_REPORTED = 200;

/** As many as anyone reads, with errors ahead of warnings. */
export function firstOf<Found extends Pick<Problem, 'severity'>>(found: Found[]): Found[] {
  return [...found.filter(isError), ...found.filter((item) => !isError(item))].slice(0, MOST_REPORTED);
}

/** Every diagnostic of a document, in reading order. */
export function diagnose(document: Document, problems: Problem[]): Diagnostic[] {
  const located = firstOf(problems).map(document.locate);
  return [...document.diagnostics, ...located].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Turns the `Failure` of a check into a problem at `path`. */
export function problemsFrom(path: Path, code: string, check: () => unknown): Problem[] {
  try {
    check();
    return [];
  } catch (cause) {
    if (!isFailure(cause)) throw cause;
    return [error(path, code, cause.message)];
  }
}

/** The items whose key an earlier item already has, with their indexes. */
export function repeats<Item>(items: readonly Item[], keyOf: (item: Item) => string): [number, Item][] {
  const seen = new Set<string>();
  return [...items.entries()].filter(([, item]) => seen.size === seen.add(keyOf(item)).size);
}

export const pathText = (path: Path): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`)).join('');
