import type { CellDetail, Eval, EvalColumn } from '#shared/contract/evals';
import { type Json, stringifyJson } from '#shared/json';
import { diffOf } from '../../../base/diff';
import type { Evals } from '../../../evals';

/** A cell with all that is told of it. */
export type Row = CellDetail & {
  name: string;
  input: Json;
  heading: EvalColumn;
  checkCount: number;
  /** From the baseline, or else from the first column. */
  diff?: string;
};

const asLines = (value: Json = null): string => `${typeof value === 'string' ? value : stringifyJson(value, 2)}\n`;

/** Case by case. */
export async function rowsOf(evals: Evals, { id, cases, columns, cells }: Eval): Promise<Row[]> {
  const rows: Row[] = [];
  for (const number of cases.keys()) {
    const { name, input, baseline, cells: details } = await evals.case({ id, case: number });
    const against = baseline === undefined ? details[0]?.output : baseline;
    for (const cell of details) {
      const diff = cell.differs ? await diffOf('output', asLines(against), asLines(cell.output)) : undefined;
      const checkCount = cells[rows.length]?.checks.total ?? 0;
      rows.push({ ...cell, name, input, heading: columns[cell.column] as EvalColumn, checkCount, diff });
    }
  }
  return rows;
}
