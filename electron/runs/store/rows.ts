import { fromColumn, toColumn } from '../../store/columns';
import type { SqlValue } from '../../store/database';

/** `json` is also for text from people, programs and models, which the driver would cut at a NUL. */
type Encoding = 'plain' | 'json' | 'flag';

export type Row = Record<string, SqlValue>;

/** Turns records into rows and back. A field's column is its name in snake_case, and undefined is NULL. */
export interface RowCodec<Fields> {
  /** Leaves out the fields whose columns were not selected. */
  decode(row: Row): Fields;
  /** Has a column for each field that is present, even as undefined. */
  encode(fields: Partial<Fields>): Row;
}

export function rowCodec<Fields>(encodings: { [Name in keyof Fields]-?: Encoding }): RowCodec<Fields> {
  const columns = Object.entries<Encoding>(encodings).map(([name, encoding]) => ({
    name: name as keyof Fields,
    column: name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    encoding,
  }));
  return {
    decode(row) {
      const fields: Partial<Record<keyof Fields, unknown>> = {};
      for (const { name, column, encoding } of columns) {
        const value = row[column] ?? null;
        if (value === null) continue;
        fields[name] = encoding === 'json' ? fromColumn(value as string) : encoding === 'flag' ? value === 1 : value;
      }
      return fields as Fields;
    },
    encode(fields) {
      const row: Row = {};
      for (const { name, column, encoding } of columns) {
        if (!(name in fields)) continue;
        const value = fields[name];
        row[column] =
          encoding === 'json' ? toColumn(value) : encoding === 'flag' ? Number(!!value) : ((value ?? null) as SqlValue);
      }
      return row;
    },
  };
}

/** As in `a = ?, b = ?`, for the row's values in their order. */
export const assignments = (row: Row): string =>
  Object.keys(row)
    .map((column) => `${column} = ?`)
    .join(', ');

/** As in `(a, b) VALUES (?, ?)`. */
export function insertion(row: Row): string {
  const columns = Object.keys(row);
  return `(${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
}
