import { parse } from 'yaml';
import { readPage } from './pages';

export const REFERENCE = readPage('docs/cli.md');

const spansOf = (cell: string) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text);

/** The reference's row for a command such as `runs show`: what it does, and its JSON. */
export function rowOf(name: string) {
  const isFor = (usage: string) => usage.replace(/ [^a-z].*/, '') === name;
  const row = REFERENCE.rows.find(([usages]) => spansOf(usages).some(isFor));
  return row && { does: row[1], json: row[2] };
}

/** A field that is named alone is null, and may hold anything. */
type Shape = null | string | Shape[] | { [field: string]: Shape };

/** The notation happens to be YAML. A cell's shapes add up. */
const shapeIn = (cell: string): Record<string, Shape> =>
  Object.assign({}, ...spansOf(cell).map((span) => (span.startsWith('{') ? parse(span) : named(span))));

function named(name: string) {
  const row = REFERENCE.rows.find(([first]) => first === `\`${name}\``);
  if (!row) throw new Error(`docs/cli.md has no shape ${name}.`);
  return shapeIn(row[1]);
}

/** Where a value departs from what a cell of the reference says. */
export const departures = (value: unknown, cell: string) => compare(value, shapeIn(cell), '');

function compare(value: unknown, shape: Shape, path: string): string[] {
  if (shape === null) return [];
  if (typeof shape === 'string') return compare(value, named(shape), path);
  if (Array.isArray(shape)) return (value as unknown[]).flatMap((item) => compare(item, shape[0], `${path}[]`));
  const fields = value as Record<string, unknown>;
  const missing = Object.keys(shape).filter((field) => !field.endsWith('?') && !(field in fields));
  return [
    ...missing.map((field) => `${path}.${field} is missing`),
    ...Object.entries(fields).flatMap(([field, inner]) =>
      field in shape || `${field}?` in shape
        ? compare(inner, shape[field] ?? null, `${path}.${field}`)
        : `${path}.${field} is not documented`,
    ),
  ];
}
