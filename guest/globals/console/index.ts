import { stringifyJson } from '#shared/json';
import { framesOf, print } from '../../core';
import { inspect } from './inspect';
import { drawTable } from './table';

const show = (value: unknown): string => (typeof value === 'string' ? value : inspect(value));

const PLACEHOLDERS: Record<string, (value: unknown) => string> = {
  s: show,
  d: (value) => inspect(typeof value === 'bigint' ? value : Number(value)),
  i: (value) => inspect(typeof value === 'bigint' ? value : Number.parseInt(String(value), 10)),
  f: (value) => inspect(Number.parseFloat(String(value))),
  j: (value) => stringifyJson(value),
  o: (value) => inspect(value),
  O: (value) => inspect(value),
  c: () => '',
};

function format(values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== 'string' || rest.length === 0) return values.map(show).join(' ');
  const filled = first.replace(/%([sdifjoOc%])/g, (written, letter: string) => {
    if (letter === '%') return '%';
    return rest.length > 0 ? `${PLACEHOLDERS[letter]?.(rest.shift())}` : written;
  });
  return [filled, ...rest.map(show)].join(' ');
}

let indent = '';
const counts = new Map<string, number>();
const startTimes = new Map<string, number>();

function log(...values: unknown[]): void {
  print(`${indent}${format(values).replaceAll('\n', `\n${indent}`)}\n`);
}

function group(...values: unknown[]): void {
  if (values.length > 0) log(...values);
  indent += '  ';
}

function timeLog(label = 'default', ...values: unknown[]): void {
  const start = startTimes.get(label);
  log('%s:', label, start === undefined ? 'no such timer' : `${Date.now() - start}ms`, ...values);
}

/** A run has one output, so every level goes there. */
export const console = {
  log,
  info: log,
  debug: log,
  warn: log,
  error: log,
  dir: (value: unknown, options?: { depth?: number | null }) =>
    log(inspect(value, options?.depth === null ? Infinity : options?.depth)),
  table: (data: unknown, columns?: string[]) => log(typeof data === 'object' && data ? drawTable(data, columns) : data),
  trace: (...values: unknown[]) => log(`Trace: ${format(values)}\n${framesOf(new Error())}`),
  assert(holds?: unknown, ...values: unknown[]) {
    if (!holds) log(values.length > 0 ? `Assertion failed: ${format(values)}` : 'Assertion failed');
  },
  group,
  groupCollapsed: group,
  groupEnd() {
    indent = indent.slice(2);
  },
  count(label = 'default') {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log(`${label}: ${counts.get(label)}`);
  },
  countReset: (label = 'default') => void counts.delete(label),
  time: (label = 'default') => void startTimes.set(label, Date.now()),
  timeLog,
  timeEnd(label = 'default') {
    timeLog(label);
    startTimes.delete(label);
  },
  /** What was printed is part of the run's record. */
  clear() {},
};
