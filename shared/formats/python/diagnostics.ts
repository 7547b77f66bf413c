import type { Diagnostic } from '../format';
import type { Position } from './outline';

export type Diagnostics = Iterable<Diagnostic>;

export const startOf = (file: string): Position => ({ file, line: 1, column: 1 });

export function error(at: Position, code: string, message: string): Diagnostic {
  return { severity: 'error', ...at, code, message };
}

export function warning(at: Position, code: string, message: string): Diagnostic {
  return { severity: 'warning', ...at, code, message };
}

export function inReadingOrder(a: Diagnostic, b: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
