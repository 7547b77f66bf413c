// An eval for a terminal: a line for each cell, then what went wrong or changed, then each column's totals.
import { startOf } from '#shared/agents/clip';
import type { CellStatus, Eval, EvalStatus, EvalSummary } from '#shared/contract/evals';
import { formatCost, formatTotalCost } from '#shared/format-cost';
import { asText } from '#shared/json';
import { revealed } from '#shared/text';
import { table } from '../../table';
import type { ReportFlags } from './flags';
import type { Row } from './rows';

const USUAL_WIDTH = 120;
const NARROWEST_OUTPUT = 24;
const WIDEST_NAME = 32;
/** Without `--diff`, so that outputs which all differ do not bury the table. */
const BRIEFLY = { diffs: 5, lines: 12, characters: 300 };

export const STATUS_WORDS: Record<EvalStatus, string> = {
  running: 'running',
  completed: 'completed',
  cancelled: 'cancelled',
  over_budget: 'over budget',
  interrupted: 'interrupted',
};

const RESULTS: Record<CellStatus, string> = {
  pending: '– not run',
  running: '… running',
  passed: '✓ passed',
  failed: '✗ failed',
  error: '✗ error',
};

const cut = (text: string, width: number): string => (text.length > width ? `${startOf(text, width - 1)}…` : text);
const oneLine = (text: string, width: number): string =>
  cut(
    revealed(startOf(text, 8 * width))
      .replace(/\s+/g, ' ')
      .trim(),
    width,
  );
const seconds = (ms?: number): string => (ms === undefined ? '' : `${(ms / 1000).toFixed(1)} s`);
const hasEnded = ({ durationMs }: Row): boolean => durationMs !== undefined;

function costOf(rows: Row[]): string {
  const known = rows.reduce((sum, { costUsd, knownCostUsd = 0 }) => sum + (costUsd ?? knownCostUsd), 0);
  return formatTotalCost(known, rows.filter(({ costUsd }) => costUsd === null).length);
}

export function progressOf({ counts, spentUsd, unpriced, budgetUsd }: EvalSummary): string {
  const { passed, failed, error } = counts;
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const cost = formatTotalCost(spentUsd, Number(unpriced));
  return [
    `${passed} of ${total} passed`,
    failed > 0 && `${failed} failed`,
    error > 0 && `${error} ${error === 1 ? 'error' : 'errors'}`,
    total > passed + failed + error && `${total - passed - failed - error} to go`,
    budgetUsd === undefined ? cost : `${cost} (budget ${formatCost(budgetUsd)})`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Leaves out the columns that have nothing in them. */
function filled(header: string[], rows: string[][]): string[][] {
  const isUsed = header.map((_, column) => rows.some((row) => row[column]));
  return [header, ...rows].map((row) => row.filter((_, column) => isUsed[column]));
}

function cellTable({ columns }: Eval, rows: Row[]): string {
  const figures = rows.map((row) => [
    row.column === 0 ? oneLine(row.name, WIDEST_NAME) : '',
    columns.length > 1 ? row.heading.label : '',
    row.status === 'pending' && row.runId ? '– stopped' : RESULTS[row.status],
    row.checks.length > 0 ? `${row.checks.filter(({ passed }) => passed).length}/${row.checkCount}` : '',
    hasEnded(row) ? costOf([row]) : '',
    seconds(row.durationMs),
    row.verdict ?? '',
  ]);
  const header = ['CASE', 'COLUMN', 'RESULT', 'CHECKS', 'COST', 'TIME', 'VERDICT'];
  const used = table(filled(header, figures).map((row) => [...row, '|'])).indexOf('|');
  const width = Math.max((process.stdout.columns || USUAL_WIDTH) - used, NARROWEST_OUTPUT);
  function outputOf({ error, output, differs }: Row): string {
    if (differs === false) return '(same)';
    return oneLine(error?.message ?? (output === undefined ? '' : asText(output)), width);
  }
  return table(
    filled(
      [...header, 'OUTPUT'],
      rows.map((row, index) => [...(figures[index] ?? []), outputOf(row)]),
    ),
  );
}

function diffLines(diff: string, inFull: boolean): string[] {
  const lines = diff.trimEnd().split('\n').slice(2);
  if (inFull) return lines;
  const shown = lines.slice(0, BRIEFLY.lines).map((line) => cut(line, BRIEFLY.characters));
  return lines.length > shown.length ? [...shown, '…'] : shown;
}

function details({ id, cases, columns }: Eval, rows: Row[], { diff: inFull = false }: ReportFlags): string[] {
  const differing = rows.filter(({ diff }) => diff);
  const diffed = new Set(inFull ? differing : differing.slice(0, BRIEFLY.diffs));
  const parts = rows.flatMap((row) => {
    const against = cases[row.case]?.baseline === undefined ? columns[0]?.label : 'the past run';
    const lines = [
      ...(row.error ? [`✗ ${row.error.message}`] : []),
      ...row.checks.flatMap(({ kind, expected, passed, reason }) =>
        passed ? [] : `✗ ${kind}${kind === 'judge' ? ` "${oneLine(asText(expected), 60)}"` : ''}: ${reason}`,
      ),
      ...(diffed.has(row) ? [`Against ${against}:`, ...diffLines(row.diff ?? '', inFull)] : []),
    ];
    const title = `${oneLine(row.name, USUAL_WIDTH)} · ${row.heading.label}${row.runId ? ` (run ${row.runId})` : ''}`;
    return lines.length > 0 ? `${title}\n${lines.join('\n').replace(/^/gm, '  ')}` : [];
  });
  const more = differing.length - diffed.size;
  return more > 0 ? [...parts, `${more} more differ. See all with: repertoire evals show ${id} --diff`] : parts;
}

function totalsTable({ columns }: Eval, rows: Row[]): string {
  const totals = columns.map(({ label }, column) => {
    const own = rows.filter((row) => row.column === column);
    const times = own.flatMap(({ durationMs }) => durationMs ?? []).sort((a, b) => a - b);

    const passed = own.filter(({ status }) => status === 'passed').length;
    return [label, `${passed}/${own.length}`, costOf(own), seconds(times[Math.ceil(times.length / 2) - 1])];
  });
  return table([['COLUMN', 'PASSED', 'COST', 'MEDIAN TIME'], ...totals]);
}

function conclusion(result: Eval, rows: Row[]): string {
  const { id, status, notice, retryable } = result;
  const canGoOn = status === 'completed' ? retryable > 0 : status !== 'running';
  const resume = `${status === 'completed' ? 'Try again the cells that got no reply' : 'Go on with'}: repertoire evals resume ${id}${status === 'over_budget' ? ' --budget DOLLARS' : ''}`;
  const wasJudged = rows.some(({ checks }) => checks.some(({ kind }) => kind === 'judge'));
  const state = status === 'completed' ? '' : `Eval ${id} is ${STATUS_WORDS[status]}: `;
  return [`${state}${progressOf(result)}${wasJudged ? ', judging included' : ''}.`, notice, canGoOn && resume]
    .filter(Boolean)
    .join('\n');
}

export function reportOf(result: Eval, rows: Row[], flags: ReportFlags): string {
  const totals = result.columns.length > 1 && result.cases.length > 1 ? [totalsTable(result, rows)] : [];
  return [cellTable(result, rows), ...details(result, rows, flags), ...totals, conclusion(result, rows)].join('\n\n');
}
