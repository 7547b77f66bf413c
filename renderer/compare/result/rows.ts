import type { Cell, CellStatus, Eval, EvalCase } from '#shared/contract/evals';
import { VERDICTS, type Verdict } from '#shared/contract/outcomes';

/** A case with its cells. `position` is its place among all cases, whatever is filtered out. */
export type Row = EvalCase & { id: string; position: number; cells: Cell[] };

export const rowsOf = ({ cases, columns, cells }: Eval): Row[] =>
  cases.map((each, position) => ({
    ...each,
    id: String(position),
    position,
    cells: cells.slice(position * columns.length, (position + 1) * columns.length),
  }));

/** A case that nobody named goes by its input. */
export const captionOf = ({ name, subject, runId, position }: Row): string =>
  ((runId || name === `case ${position + 1}`) && subject) || name;

export const hasEnded = ({ status }: Pick<Cell, 'status'>): boolean => status !== 'pending' && status !== 'running';

/** A verdict is on a trial, and a cell whose input was refused has none. */
export const canBeJudged = (cell: Cell): boolean => hasEnded(cell) && cell.runId !== undefined;

/** A case is listed when any of its cells is wanted. */
export const FILTERS = {
  all: { label: 'All', wants: () => true },
  failing: { label: 'Failing', wants: ({ status }) => status === 'failed' || status === 'error' },
  different: { label: 'Different', wants: ({ differs }) => differs === true },
  unjudged: { label: 'To judge', wants: (cell) => canBeJudged(cell) && !cell.verdict },
} satisfies Record<string, { label: string; wants(cell: Cell): boolean }>;

export type Filter = keyof typeof FILTERS;

export type Totals = {
  counts: Record<CellStatus, number>;
  /** This and the rest are of the trials that have ended. */
  checks: Cell['checks'];
  knownCostUsd: number;
  unknownCosts: number;
  durationMs: number;
  verdicts: [Verdict, number][];
};

export function totalsOf(cells: Cell[]): Totals {
  const ended = cells.filter(hasEnded);
  const sum = (of: (cell: Cell) => number): number => ended.reduce((total, cell) => total + of(cell), 0);
  const counts = { pending: 0, running: 0, passed: 0, failed: 0, error: 0 };
  for (const { status } of cells) counts[status] += 1;
  return {
    counts,
    checks: { passed: sum(({ checks }) => checks.passed), total: sum(({ checks }) => checks.total) },
    knownCostUsd: sum(({ costUsd, knownCostUsd }) => costUsd ?? knownCostUsd ?? 0),
    unknownCosts: sum(({ costUsd }) => Number(costUsd === null)),
    durationMs: sum(({ durationMs }) => durationMs ?? 0),
    verdicts: VERDICTS.map((verdict) => [verdict, sum((cell) => Number(cell.verdict === verdict))]),
  };
}
