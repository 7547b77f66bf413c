import type { ReactNode } from 'react';
import type { Cell, Eval, EvalColumn } from '#shared/contract/evals';
import { formatTotalCost } from '#shared/format-cost';
import { formatCount, formatDuration, shortHash } from '../../ui/format';
import { TrialBar } from '../TrialBar';
import { VerdictMark } from './CellMarks';
import { totalsOf } from './rows';

type ColumnHeadProps = { name: string; column: EvalColumn; cells: Cell[] };

/** A variant, and the totals of its trials so far. */
export function ColumnHead({ name, column, cells }: ColumnHeadProps): ReactNode {
  const { counts, checks, knownCostUsd, unknownCosts, durationMs, verdicts } = totalsOf(cells);
  const [good, all, what] =
    checks.total > 0 ? [checks.passed, checks.total, 'checks'] : [counts.passed, cells.length, 'completed'];
  return (
    <div className="space-y-1 px-3 py-2 text-faint text-xs tabular-nums">
      <p
        className="truncate font-medium text-fg text-sm"
        title={[column.reference, column.model].filter(Boolean).join('\n')}
      >
        {name}
      </p>
      <p className="flex items-center gap-0.5">
        <span className="mr-auto truncate">
          <span className="mr-0.5 font-semibold text-fg text-lg tracking-tight">
            {good.toLocaleString('en')}
            <span className="font-normal text-faint">/{all.toLocaleString('en')}</span>
          </span>{' '}
          {what}
        </span>
        {verdicts.map(([verdict, count]) => count > 0 && <VerdictMark key={verdict} verdict={verdict} count={count} />)}
      </p>
      <TrialBar counts={counts} />
      <p className="flex justify-between gap-2 pt-0.5 text-muted" title="Of all its trials together, without the judge">
        <span>{formatTotalCost(knownCostUsd, unknownCosts)}</span> <span>{formatDuration(durationMs)}</span>
      </p>
    </div>
  );
}

/** Where the cases came from, and what the variants' names leave out because they all share it. */
export function CasesHead({ comparison: { cases, columns, request } }: { comparison: Eval }): ReactNode {
  const { cases: source, programs, models = [], judge } = request;
  const revision = programs.length === 1 && models.length > 1 ? columns[0]?.revision : undefined;
  const facts = [
    `From ${'runs' in source ? 'past runs' : 'name' in source ? source.name : source.path.split(/[\\/]/).at(-1)}`,
    revision && `Revision ${shortHash(revision)}`,
    models.length === 1 && `On ${models[0]}`,
    judge && `Judged by ${judge}`,
  ].filter((fact) => typeof fact === 'string');
  return (
    <div className="px-2.5 py-2">
      <p className="truncate font-medium">
        {formatCount(cases.length, 'case')} × {formatCount(columns.length, 'variant')}
      </p>
      {facts.map((fact) => (
        <p key={fact} className="truncate text-faint text-xs" title={fact}>
          {fact}
        </p>
      ))}
    </div>
  );
}
