// Evals as people and scripts see them.
import type { CaseDetail, Cell, CellDetail, Eval, EvalSummary } from '#shared/contract/evals';
import { digestOf } from '#shared/digest';
import { formatCost } from '#shared/format-cost';
import { findRun } from '../runs/store/runs';
import { filesOf } from '../runs/views/files';
import { readJson } from '../store/content';
import type { Database } from '../store/database';
import { countCells, readCase, readCaseHeadings, readCells, type StoredCell } from './cell-store';
import { isRetryable } from './reopening';
import { readColumns, readEval, type StoredEval, selectEvals } from './store';
import { verdictsOn } from './verdicts';

function noticeOf({ fault, ending, budgetUsd, unpriced }: StoredEval): string | undefined {
  const notices = [
    fault,
    ending === 'over_budget' && `It stopped at its budget of ${formatCost(budgetUsd ?? 0)}.`,
    budgetUsd !== undefined &&
      unpriced &&
      'The budget cannot count requests whose cost is unknown: those to a model with no price, or that were cut off.',
  ];
  return notices.filter(Boolean).join(' ') || undefined;
}

function summarize(db: Database, stored: StoredEval): EvalSummary {
  const { id, createdAt, budgetUsd, spentUsd, unpriced, isDriven, ending = 'interrupted' } = stored;
  const counts = countCells(db, id);
  return {
    ...{ id, createdAt, budgetUsd, spentUsd, unpriced },
    status: isDriven ? 'running' : ending,
    notice: noticeOf(stored),
    columns: readColumns(db, id).map(({ heading }) => heading),
    counts: isDriven ? counts : { ...counts, pending: counts.pending + counts.running, running: 0 },
  };
}

export const summaryOf = (db: Database, id: string): EvalSummary => summarize(db, readEval(db, id));

export function listEvals(db: Database, program?: string): EvalSummary[] {
  const clauses = `?1 IS NULL OR id IN (SELECT eval_id FROM eval_columns WHERE heading ->> 'program' = ?1)
    ORDER BY position DESC`;
  return selectEvals(db, clauses, program ?? null).map((stored) => summarize(db, stored));
}

type Common = Omit<Cell, 'checks' | 'error'>;

/** Gives what the table and the detail both show of a cell. `baselineOf` is the digest of a case's baseline. */
function presenter(
  db: Database,
  stored: StoredEval,
  cells: StoredCell[],
  baselineOf: (row: number) => string | undefined,
): (cell: StoredCell) => Common {
  const verdicts = verdictsOn(db, cells);
  const firsts = new Map(
    cells.filter((cell) => cell.columnNumber === 0).map((cell) => [cell.caseNumber, cell.result?.outputDigest]),
  );
  return ({ caseNumber, columnNumber, status, runId, result }) => {
    const { preview, outputDigest, durationMs, costUsd = 0, knownCostUsd } = result ?? {};
    const against = baselineOf(caseNumber) ?? (columnNumber > 0 ? firsts.get(caseNumber) : undefined);
    return {
      ...{ case: caseNumber, column: columnNumber, runId, preview, costUsd, knownCostUsd, durationMs },
      status: status === 'running' && !stored.isDriven ? 'pending' : status,
      differs: against && outputDigest ? against !== outputDigest : undefined,
      verdict: verdicts.get(runId ?? ''),
    };
  };
}

export function showEval(db: Database, id: string): Eval {
  const stored = readEval(db, id);
  const [cases, cells] = [readCaseHeadings(db, id), readCells(db, id)];
  const present = presenter(db, stored, cells, (row) => cases[row]?.baselineDigest);
  return {
    ...summarize(db, stored),
    request: stored.request,
    retryable: cells.filter(isRetryable).length,
    cases: cases.map(({ heading }) => heading),
    cells: cells.map((cell) => {
      const { error } = cell.result ?? {};
      const checks = {
        passed: cell.findings.filter(({ passed }) => passed).length,
        total: cases[cell.caseNumber]?.checkCount ?? 0,
      };
      return { ...present(cell), checks, error: error && { code: error.code, message: error.message } };
    }),
  };
}

export function showCase(db: Database, id: string, number: number): CaseDetail {
  const stored = readEval(db, id);
  const { name, input, baseline, checks } = readCase(db, id, number);
  const cells = readCells(db, id, number);
  const baselineDigest = baseline === undefined ? undefined : digestOf(baseline);
  const present = presenter(db, stored, cells, () => baselineDigest);

  function detail(cell: StoredCell): CellDetail {
    const output = cell.output === undefined ? undefined : readJson(db, cell.output);
    const trial = cell.runId === undefined ? undefined : findRun(db, cell.runId);
    return {
      ...present(cell),
      output,
      error: cell.result?.error,
      checks: checks.flatMap((check, index) => (cell.findings[index] ? { ...check, ...cell.findings[index] } : [])),
      files: trial ? filesOf(db, trial, output).files : [],
    };
  }
  return { name, input, baseline, cells: cells.map(detail) };
}
