import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { EVAL_LIMITS } from '#shared/contract/evals';
import type { RunSummary } from '#shared/contract/runs';
import { api } from '../../api/client';
import { Button } from '../../ui/Button';
import { formatCount } from '../../ui/format';
import { SearchInput } from '../../ui/Input';
import { ErrorNotice } from '../../ui/Notice';
import { StatusIcon } from '../../ui/Status';
import { RelativeTime } from '../../ui/Time';
import { CASE_STATUSES } from '../places';
import { ChoiceList } from './ChoiceList';

const SUGGESTED_RUNS = 5;

export const pastRuns = (program: string, search?: string) =>
  api.runs.list.queryOptions({
    input: { program, search, statuses: CASE_STATUSES, limit: EVAL_LIMITS.cases },
    placeholderData: keepPreviousData,
  });

/** The latest that completed, without those that seem to repeat an input. */
export function suggestedRuns(runs: RunSummary[]): string[] {
  const completed = runs.filter(({ status }) => status === 'completed');
  const alike = [...Map.groupBy(completed, ({ subject }) => subject).values()];
  return alike.slice(0, SUGGESTED_RUNS).flatMap(([latest]) => latest?.id ?? []);
}

type PastRunsProps = { program: string; chosen: string[]; onChange(chosen: string[]): void };

export function PastRuns({ program, chosen, onChange }: PastRunsProps): ReactNode {
  const [search, setSearch] = useState('');
  const { data: runs = [], error } = useQuery(pastRuns(program, search.trim() || undefined));
  if (runs.length === 0 && chosen.length === 0 && !search && !error) {
    return (
      <p className="rounded-lg border px-3 py-4 text-center text-muted">No run of this program has finished yet.</p>
    );
  }
  return (
    <>
      <div className="flex items-center gap-1">
        <SearchInput
          label="Search runs"
          className="mr-2 flex-1"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <span className="mr-1 text-faint text-xs tabular-nums">{formatCount(chosen.length, 'run')} chosen</span>
        <Button
          size="sm"
          variant="ghost"
          onClick={() => onChange([...new Set([...chosen, ...runs.map(({ id }) => id)])])}
        >
          All
        </Button>
        <Button size="sm" variant="ghost" onClick={() => onChange([])}>
          None
        </Button>
      </div>
      <ErrorNotice error={error} />
      {runs.length === 0 ? (
        <p className="rounded-lg border px-3 py-4 text-center text-muted">No run matches.</p>
      ) : (
        <ChoiceList label="Past runs" items={runs} chosen={chosen} onChange={onChange}>
          {({ id, subject, status, createdAt }) => (
            <>
              <span dir="auto" className="flex-1 truncate text-left">
                {subject || id}
              </span>
              {status === 'failed' && <StatusIcon status={status} />}
              <RelativeTime time={createdAt} className="shrink-0 text-faint text-xs" />
            </>
          )}
        </ChoiceList>
      )}
    </>
  );
}
