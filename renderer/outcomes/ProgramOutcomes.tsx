import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Columns3, Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isUsableOnceSetUp, type ProgramSummary } from '#shared/contract/catalog';
import { cellInEvidence } from '#shared/contract/evals';
import { type Comparison, GROUPINGS, type Grouping, type Outcome } from '#shared/contract/outcomes';
import { api } from '../api/client';
import { ComparisonList } from '../compare/ComparisonList';
import { routeToCell, setUpComparison } from '../compare/places';
import { Button } from '../ui/Button';
import { formatCost, formatDuration } from '../ui/format';
import { Select } from '../ui/Input';
import { Section } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/States';
import { navigate } from '../window/navigation';
import { CoverageSummary } from './Coverage';
import { OutcomeLine } from './OutcomeLine';
import { SpreadChart } from './SpreadChart';
import { VerdictChart } from './VerdictChart';
import { describeBinding } from './verdicts';

const FIRST_SHOWN = 6;
const LATEST_OUTCOMES = 10;

export function ProgramOutcomes({ program }: { program: ProgramSummary }): ReactNode {
  const { name, reference } = program;
  const [by, setBy] = useState<Grouping>('revision');
  const [type, setType] = useState<string>();
  const query = useQuery(
    api.outcomes.compare.queryOptions({ input: { program: name, by, type }, placeholderData: keepPreviousData }),
  );
  const { data: evals = [] } = useQuery(api.evals.list.queryOptions({ input: { program: name } }));
  const compare = isUsableOnceSetUp(program) && (
    <Button icon={Columns3} className="ml-auto h-8" onClick={() => setUpComparison({ program: reference })}>
      Compare…
    </Button>
  );
  return (
    <Loaded query={query}>
      {(comparison) =>
        comparison.groups.length + evals.length === 0 && by !== 'step' && !query.isPlaceholderData ? (
          <EmptyState icon={Scale} title="Nothing to compare yet" action={compare}>
            Once this program has run, record how it turned out. Its revisions and models are then compared here.
          </EmptyState>
        ) : (
          <div className="max-w-3xl space-y-6 p-5">
            <div className="flex gap-2">
              <Select aria-label="Compare" value={by} onChange={(event) => setBy(event.target.value as Grouping)}>
                {GROUPINGS.map((grouping) => (
                  <option key={grouping} value={grouping}>
                    By {grouping}
                  </option>
                ))}
              </Select>
              {comparison.types.length > 1 && (
                <Select aria-label="Type" value={comparison.type} onChange={(event) => setType(event.target.value)}>
                  {comparison.types.map((each) => (
                    <option key={each}>{each}</option>
                  ))}
                </Select>
              )}
              {compare}
            </div>
            <Charts comparison={comparison} noun={by === 'step' ? 'attempt' : 'run'} />
            {evals.length > 0 && (
              <Section title="Comparisons">
                <ComparisonList comparisons={evals} isUntitled className="card relative max-h-46 overflow-y-auto" />
              </Section>
            )}
            <LatestOutcomes program={name} type={comparison.type} />
          </div>
        )
      }
    </Loaded>
  );
}

function Charts({ comparison, noun }: { comparison: Comparison; noun: string }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const groups = expanded ? comparison.groups : comparison.groups.slice(0, FIRST_SHOWN);
  const isReadable = comparison.coverage.status !== 'unavailable';
  if (groups.length === 0 && isReadable) {
    const lack =
      noun === 'run'
        ? 'Nothing has a verdict yet.'
        : 'No step has an outcome yet. Open a run and choose a step to record one.';
    return <p className="text-muted">{lack}</p>;
  }
  const rows = groups.map((group) => ({ ...group, name: describeBinding(group) }));
  return (
    <>
      <CoverageSummary comparison={comparison} noun={noun} />
      {isReadable && <VerdictChart groups={groups} noun={noun} />}
      <SpreadChart
        title="Duration"
        format={formatDuration}
        rows={rows.map((row) => ({ ...row, spread: row.durationMs, remark: row.durationMs ? '' : 'None completed' }))}
      />
      <SpreadChart
        title="Cost"
        format={formatCost}
        rows={rows.map((row) => ({
          ...row,
          spread: row.costUsd,
          remark: row.unknownCosts > 0 ? `Unknown for ${row.unknownCosts}` : '',
        }))}
      />
      {groups.length < comparison.groups.length && (
        <Button onClick={() => setExpanded(true)}>Show {comparison.groups.length - groups.length} older</Button>
      )}
    </>
  );
}

function LatestOutcomes({ program, type }: { program: string; type: string }): ReactNode {
  const { data = [] } = useQuery(api.outcomes.list.queryOptions({ input: { program, type, limit: LATEST_OUTCOMES } }));
  if (data.length === 0) return null;
  return (
    <Section title="Latest outcomes">
      <ul className="space-y-2.5">
        {data.map((outcome) => (
          <OutcomeLine key={outcome.id} outcome={outcome}>
            <Judged outcome={outcome} />
          </OutcomeLine>
        ))}
      </ul>
    </Section>
  );
}

function Judged({ outcome }: { outcome: Outcome }): ReactNode {
  const cell = outcome.evidence.map(cellInEvidence).find(Boolean);
  return (
    <button
      type="button"
      title={cell ? 'Open the comparison' : 'Open the run'}
      className="truncate rounded-sm text-muted hover:text-fg hover:underline"
      onClick={() => navigate(cell ? routeToCell(cell) : { page: 'run', id: outcome.runId })}
    >
      {describeBinding(outcome)}
      {outcome.step && ` · step ${outcome.step}`}
    </button>
  );
}
