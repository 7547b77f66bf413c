// An eval's cases and cells, as they are stored.
import type { CellAddress, CellStatus, CheckResult, EvalCase } from '#shared/contract/evals';
import { Failure, type FailureRecord } from '#shared/failure';
import { type Json, parseJson } from '#shared/json';
import type { Past } from '#shared/reuse/past';
import { assignments, type Row, rowCodec } from '../runs/store/rows';
import { readJson } from '../store/content';
import type { Database } from '../store/database';
import type { CaseContent } from './cases/case';

/** How one check came out. */
export type Finding = Pick<CheckResult, 'passed' | 'reason'>;

/** How a cell's trial ended. It outlasts the trial. */
export type TrialResult = {
  error?: FailureRecord;
  preview?: string;
  outputDigest?: string;
  costUsd: number | null;
  knownCostUsd?: number;
  durationMs?: number;
};

export interface StoredCell {
  caseNumber: number;
  columnNumber: number;
  status: CellStatus;
  input?: string;
  runId?: string;
  /** Absent before its first trial, and once that is to be replaced. */
  takenUpAt?: number;
  /** Before that time. */
  workedMs: number;
  result?: TrialResult;
  output?: string;
  findings: Finding[];
}

const CELL_ROWS = rowCodec<StoredCell>({
  caseNumber: 'plain',
  columnNumber: 'plain',
  status: 'plain',
  input: 'plain',
  runId: 'plain',
  takenUpAt: 'plain',
  workedMs: 'plain',
  result: 'json',
  output: 'plain',
  findings: 'json',
});

const AT = 'eval_id = ? AND case_number = ? AND column_number = ?';

/** Case by case. With `only`, those of that case. */
export function readCells(db: Database, id: string, only?: number): StoredCell[] {
  const sql = `SELECT * FROM eval_cells WHERE eval_id = ?1 AND case_number BETWEEN coalesce(?2, 0) AND coalesce(?2, 1e9)
    ORDER BY case_number, column_number`;
  return db.all<Row>(sql, id, only ?? null).map(CELL_ROWS.decode);
}

export function readCell(db: Database, { id, ...at }: CellAddress): StoredCell {
  const row = db.get<Row>(`SELECT * FROM eval_cells WHERE ${AT}`, id, at.case, at.column);
  if (!row) throw new Failure('unknown_cell', `Eval ${id} has no such case and column.`);
  return CELL_ROWS.decode(row);
}

export function changeCell(db: Database, { id, ...at }: CellAddress, change: Partial<StoredCell>): void {
  const row = CELL_ROWS.encode(change);
  db.run(`UPDATE eval_cells SET ${assignments(row)} WHERE ${AT}`, ...Object.values(row), id, at.case, at.column);
}

export const addressOf = (id: string, cell: StoredCell): CellAddress => ({
  id,
  case: cell.caseNumber,
  column: cell.columnNumber,
});

export const isOpen = ({ status }: StoredCell): boolean => status === 'pending' || status === 'running';

export function countCells(db: Database, id: string): Record<CellStatus, number> {
  const sql = 'SELECT status, count(*) AS count FROM eval_cells WHERE eval_id = ? GROUP BY status';
  const counts = db.all<{ status: CellStatus; count: number }>(sql, id).map(({ status, count }) => [status, count]);
  return { pending: 0, running: 0, passed: 0, failed: 0, error: 0, ...Object.fromEntries(counts) };
}

export type CaseHeading = { heading: EvalCase; checkCount: number; baselineDigest?: string };

export function readCaseHeadings(db: Database, id: string): CaseHeading[] {
  const sql = 'SELECT heading, check_count, baseline_digest FROM eval_cases WHERE eval_id = ? ORDER BY number';
  return db.all<{ heading: string; check_count: number; baseline_digest: string | null }>(sql, id).map((row) => ({
    heading: parseJson(row.heading),
    checkCount: row.check_count,
    baselineDigest: row.baseline_digest ?? undefined,
  }));
}

function caseColumn(db: Database, id: string, number: number, column: 'content' | 'past'): Json | undefined {
  const sql = `SELECT ${column} AS packed FROM eval_cases WHERE eval_id = ? AND number = ?`;
  const row = db.get<{ packed: string | null }>(sql, id, number);
  if (!row) throw new Failure('unknown_cell', `Eval ${id} has no such case.`);
  return row.packed === null ? undefined : readJson(db, row.packed);
}

export const readCase = (db: Database, id: string, number: number): CaseContent =>
  caseColumn(db, id, number, 'content') as CaseContent;

export const readCasePast = (db: Database, id: string, number: number): Past | undefined =>
  caseColumn(db, id, number, 'past') as Past | undefined;
