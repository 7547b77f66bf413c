import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Comparison, GROUPINGS, type Grouping } from '#shared/contract/outcomes';
import { api } from '../api/client';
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

export function ProgramOutcomes({ name }: { name: string }): ReactNode {
  const [by, setBy] = useState<Grouping>('revision');
  const [type, setType] = useState<string>();
  const query = useQuery(
    api.outcomes.compare.queryOptions({ input: { program: name, by, type }, placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={query}>
      {(comparison) =>
        comparison.groups.length === 0 && by !== 'step' && !query.isPlaceholderData ? (
          <EmptyState icon={Scale} title="Nothing to compare yet">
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
            </div>
            <Charts comparison={comparison} noun={by === 'step' ? 'attempt' : 'run'} />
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
    return <p className="text-muted">No step has an outcome yet. Open a run and choose a step to record one.</p>;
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
            <button
              type="button"
              title="Open the run"
              className="truncate rounded-sm text-muted hover:text-fg hover:underline"
              onClick={() => navigate({ page: 'run', id: outcome.runId })}
            >
              {describeBinding(outcome)}
              {outcome.step && ` · step ${outcome.step}`}
            </button>
          </OutcomeLine>
        ))}
      </ul>
    </Section>
  );
}
