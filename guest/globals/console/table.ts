import { inspect } from './inspect';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** What `console.table` prints. */
export function drawTable(data: object, columns?: string[]): string {
  const rows: [unknown, unknown][] =
    data instanceof Map ? [...data] : Object.entries(data instanceof Set ? [...data] : data);
  const keys = columns ?? [...new Set(rows.flatMap(([, row]) => (isObject(row) ? Object.keys(row) : [])))];
  const hasValues = rows.some(([, row]) => !isObject(row));
  const cell = (value: unknown): string => inspect(value, 0).replace(/\n\s*/g, ' ');
  const head = ['(index)', ...keys, ...(hasValues ? ['Values'] : [])];
  const body = rows.map(([index, row]) => [
    String(index),
    ...keys.map((key) => (isObject(row) && key in row ? cell(Reflect.get(row, key)) : '')),
    isObject(row) ? '' : cell(row),
  ]);
  const widths = head.map((title, at) =>
    body.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), title.length),
  );
  const line = (cells: string[]): string => `│ ${widths.map((width, at) => cells[at]?.padEnd(width)).join(' │ ')} │`;
  const rule = ([left, middle, right]: string): string =>
    `${left}${widths.map((width) => '─'.repeat(width + 2)).join(middle)}${right}`;
  return [rule('┌┬┐'), line(head), rule('├┼┤'), ...body.map(line), rule('└┴┘')].join('\n');
}
