import type { Eval, EvalSummary } from '#shared/contract/evals';
import { revealed } from '#shared/text';
import type { Evals } from '../../../evals';
import type { Reply } from '../../session';
import { table } from '../../table';
import type { ReportFlags } from './flags';
import { type Row, rowsOf } from './rows';
import { progressOf, reportOf, STATUS_WORDS } from './text';

export const hasPassed = ({ status, counts }: EvalSummary): boolean =>
  status === 'completed' && counts.failed + counts.error === 0;

export const summaryJson = (summary: EvalSummary): object => ({
  eval_id: summary.id,
  status: summary.status,
  notice: summary.notice,
  created_at: new Date(summary.createdAt).toISOString(),
  columns: summary.columns.map(({ label }) => label),
  counts: summary.counts,
  budget_usd: summary.budgetUsd ?? null,
  spent_usd: summary.spentUsd,
  unpriced: summary.unpriced,
});

const rowJson = ({ heading, ...row }: Row): object => ({
  case: row.name,
  column: heading.label,
  program: heading.program,
  reference: heading.reference,
  digest: heading.digest,
  revision: heading.revision,
  model: heading.model ?? null,
  status: row.status,
  ok: row.status === 'passed',
  input: row.input,
  output: row.output,
  error: row.error?.message,
  code: row.error?.code,
  diff: row.diff,
  checks: row.checks,
  cost_usd: row.costUsd,
  duration_ms: row.durationMs ?? null,
  run_id: row.runId ?? null,
  verdict: row.verdict,
});

export async function evalReply(evals: Evals, result: Eval, flags: ReportFlags): Promise<Reply> {
  const rows = await rowsOf(evals, result);
  return {
    json: { ok: hasPassed(result), ...summaryJson(result), rows: rows.map(rowJson) },
    text: revealed(reportOf(result, rows, flags)),
  };
}

export function listReply(evals: EvalSummary[]): Reply {
  const row = (each: EvalSummary): string[] => [
    each.id,
    new Date(each.createdAt).toISOString(),
    [...new Set(each.columns.map(({ program }) => program))].join(', '),
    STATUS_WORDS[each.status],
    progressOf(each),
  ];
  const text = table([['EVAL', 'STARTED', 'PROGRAM', 'STATUS', 'CELLS'], ...evals.map(row)]);
  return { json: { evals: evals.map(summaryJson) }, text: evals.length > 0 ? revealed(text) : 'No evals.' };
}
