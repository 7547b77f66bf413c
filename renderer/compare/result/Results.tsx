import { ListFilter } from 'lucide-react';
import { type ReactNode, useId, useMemo } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Eval } from '#shared/contract/evals';
import { VERDICTS, type Verdict } from '#shared/contract/outcomes';
import { formatCost, formatCount } from '../../ui/format';
import { Switch } from '../../ui/Input';
import { EmptyState } from '../../ui/States';
import { openTrial } from '../places';
import { Segments } from '../Segments';
import { progressOf, spendingOf } from '../summary';
import { CasePane } from './CasePane';
import { Grid } from './Grid';
import { KeyHints } from './KeyHints';
import { usePageKeys } from './keys';
import { movePinned, widthsFor } from './layout';
import { canBeJudged, FILTERS, type Filter, rowsOf } from './rows';
import { useSelection } from './selection';
import { giveVerdict, useLatestVerdicts } from './verdicts';

const useView = create(persist(() => ({ showsDiff: true }), { name: 'repertoire.compare' }));
const toggleDiff = (): void => void useView.setState(({ showsDiff }) => ({ showsDiff: !showsDiff }));

export function Results({ comparison: stored }: { comparison: Eval }): ReactNode {
  const comparison = useLatestVerdicts(stored);
  const { id, columns } = comparison;
  const rows = useMemo(() => rowsOf(comparison), [comparison]);
  const selection = useSelection(id, rows);
  const { listed, row, column, select } = selection;
  const { showsDiff } = useView();
  const switchId = useId();

  function move(down: number, right = 0): void {
    const next = row && listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(row) + down))];
    if (next) select(next, next.cells[column + right]?.column);
  }

  function judge(at: number, verdict: Verdict | null): void {
    if (!row?.cells[at] || !canBeJudged(row.cells[at])) return;
    select(row, at);
    void giveVerdict({ id, case: row.position, column: at, verdict });
  }

  usePageKeys({
    ...Object.fromEntries(VERDICTS.map((verdict, index) => [index + 1, () => judge(column, verdict)])),
    0: () => judge(column, null),
    Backspace: () => judge(column, null),
    j: () => move(1),
    ArrowDown: () => move(1),
    k: () => move(-1),
    ArrowUp: () => move(-1),
    l: () => move(0, 1),
    ArrowRight: () => move(0, 1),
    h: () => move(0, -1),
    ArrowLeft: () => move(0, -1),
    Home: () => move(-listed.length),
    End: () => move(listed.length),
    d: toggleDiff,
    o: () => row?.cells[column] && openTrial(row.cells[column]),
  });

  const filters = (Object.keys(FILTERS) as Filter[]).map((filter) => ({
    id: filter,
    label: FILTERS[filter].label,
    count: rows.filter(({ cells }) => cells.some(FILTERS[filter].wants)).length,
  }));
  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-1.5 border-b py-2 pr-4 pl-3">
        <Segments label="Show" options={filters} value={selection.filter} onChange={selection.setFilter} />
        <span className="flex items-center gap-2 font-medium text-muted text-xs">
          <Switch id={switchId} checked={showsDiff} onCheckedChange={toggleDiff} />
          <label htmlFor={switchId}>Diff</label>
        </span>
        <Progress comparison={comparison} />
      </div>
      <div className="min-h-0 flex-1 scroll-pl-50 overflow-x-auto" onScroll={movePinned}>
        <div className="flex h-full flex-col" style={widthsFor(columns.length)}>
          <Grid comparison={comparison} rows={rows} selection={selection} />
          {row ? (
            <CasePane
              {...{ id, columns, row, column, showsDiff }}
              onChoose={(at) => select(row, at)}
              onVerdict={judge}
            />
          ) : (
            <EmptyState icon={ListFilter} title="No case matches this filter" />
          )}
        </div>
      </div>
      <KeyHints />
    </>
  );
}

function Progress({ comparison }: { comparison: Eval }): ReactNode {
  const { done, total } = progressOf(comparison);
  const { budgetUsd } = comparison;
  return (
    <div className="ml-auto flex items-center gap-2.5 text-muted text-xs tabular-nums">
      {done < total && (
        <progress
          aria-label="Trials"
          value={done}
          max={total}
          className="h-1 w-24 appearance-none overflow-hidden rounded-full bg-active [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-transparent [&::-webkit-progress-value]:bg-accent"
        />
      )}
      <p>
        {done.toLocaleString('en')} of {formatCount(total, 'trial')} · {spendingOf(comparison)}
        {comparison.request.judge && ' with the judge'}
        {budgetUsd !== undefined && <span className="text-faint"> · budget {formatCost(budgetUsd)}</span>}
      </p>
    </div>
  );
}
