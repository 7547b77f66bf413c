import type { Diagnostic } from '../../format';
import { didYouMean } from '../suggest';
import type { Position } from '../syntax/tree';

/** Each suggestion reads every known name, so a file full of mistakes would otherwise cost their product. */
const MOST_SUGGESTIONS = 50;

export interface Report {
  readonly diagnostics: Diagnostic[];
  error(at: Position, code: string, message: string): void;
  warning(at: Position, code: string, message: string): void;
  /** A sentence that offers the nearest known name, or else `advice`. */
  suggest(written: string, known: Iterable<string>, advice: string): string;
}

export function createReport(file: string): Report {
  const diagnostics: Diagnostic[] = [];
  let suggestions = 0;
  const add =
    (severity: Diagnostic['severity']): Report['error'] =>
    ({ line, column }, code, message) =>
      void diagnostics.push({ severity, file, line, column, code, message });
  return {
    diagnostics,
    error: add('error'),
    warning: add('warning'),
    suggest: (written, known, advice) =>
      (suggestions++ < MOST_SUGGESTIONS && didYouMean(written, known).trim()) || advice,
  };
}

/** The items whose key an earlier item already has. */
export function repeats<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(keyOf(item)).size);
}
