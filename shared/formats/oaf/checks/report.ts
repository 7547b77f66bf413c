import { didYouMean } from '../../../suggest';
import type { Diagnostic } from '../../format';
import type { Position } from '../syntax/tree';

/** Each suggestion reads every known name, so a file full of mistakes would otherwise cost their product. */
const MOST_SUGGESTIONS = 50;
/** Of each severity. A file within the limit on size can hold millions of mistakes. */
const MOST_REPORTED = 1_000;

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
  function reporter(severity: Diagnostic['severity']): Report['error'] {
    let count = 0;
    return ({ line, column }, code, message) => {
      const at = { severity, file, line, column };
      if (++count <= MOST_REPORTED) diagnostics.push({ ...at, code, message });
      else if (count === MOST_REPORTED + 1) {
        const rest = `Only the first ${MOST_REPORTED.toLocaleString('en')} ${severity}s are shown. Mend them to see the rest.`;
        diagnostics.push({ ...at, code: 'too_many', message: rest });
      }
    };
  }
  return {
    diagnostics,
    error: reporter('error'),
    warning: reporter('warning'),
    suggest: (written, known, advice) => (suggestions++ < MOST_SUGGESTIONS && didYouMean(written, known)) || advice,
  };
}

/** The items whose key an earlier item already has. */
export function repeats<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(keyOf(item)).size);
}
