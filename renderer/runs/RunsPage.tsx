import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { History, Trash2 } from 'lucide-react';
import { type ReactNode, type UIEvent, useState } from 'react';
import type { RunSummary } from '#shared/contract/runs';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Input';
import { PageHeader } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/States';
import { addressOf } from '../window/address';
import { navigate } from '../window/navigation';
import { useScrollMemory } from '../window/scroll';
import { DeleteRunsDialog } from './DeleteRunsDialog';
import { clearFilters, isFiltered, RunFilters, requestFor, useFilters } from './RunFilters';
import { RunRow } from './RunRow';

const PAGE_SIZE = 100;

export function RunsPage(): ReactNode {
  const filters = useFilters();
  const scroller = useScrollMemory(addressOf(filters));
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [deleting, setDeleting] = useState(false);
  const query = useInfiniteQuery(
    api.runs.list.infiniteOptions({
      input: (before: string | undefined) => ({ ...requestFor(filters), before, limit: PAGE_SIZE }),
      initialPageParam: undefined,
      getNextPageParam: (page) => page[PAGE_SIZE - 1]?.id,
      placeholderData: keepPreviousData,
    }),
  );
  const runs = query.data?.pages.flat() ?? [];
  const deletable = runs.filter(isDeletable).map((run) => run.id);
  const chosen = deletable.filter((id) => ticked.has(id));
  const toggle = (id: string): void =>
    setTicked(new Set(ticked.has(id) ? chosen.filter((other) => other !== id) : [...chosen, id]));

  /** This also brings back the pages above a remembered place. */
  function loadNearTheEnd({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    const isNear = scrollHeight - scrollTop < 2 * clientHeight;
    if (isNear && query.hasNextPage) void query.fetchNextPage({ cancelRefetch: false });
  }

  return (
    <>
      <PageHeader title="Runs">
        {isFiltered(filters) && (
          <Button variant="ghost" onClick={clearFilters}>
            Clear filters
          </Button>
        )}
        {chosen.length > 0 && (
          <Button variant="danger" icon={Trash2} onClick={() => setDeleting(true)}>
            Delete {chosen.length}
          </Button>
        )}
      </PageHeader>
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b py-2 pr-2.5 pl-4">
        <Checkbox
          aria-label="Select all finished runs"
          className="mr-1 mb-0.75"
          disabled={deletable.length === 0}
          checked={chosen.length > 0 && chosen.length === deletable.length}
          onChange={(event) => setTicked(new Set(event.target.checked ? deletable : []))}
        />
        <RunFilters filters={filters} />
      </div>
      <Loaded query={query}>
        {() =>
          runs.length === 0 ? (
            <NoRuns filtered={isFiltered(filters)} />
          ) : (
            <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto" onScroll={loadNearTheEnd}>
              <ul aria-label="Runs">
                {runs.map((run) => (
                  <li key={run.id} className="flex items-center gap-1.5 border-b pl-4 hover:bg-hover">
                    <Checkbox
                      aria-label={`Select this run of ${run.program}`}
                      className="mb-0.75"
                      disabled={!isDeletable(run)}
                      checked={ticked.has(run.id)}
                      onChange={() => toggle(run.id)}
                    />
                    <RunRow run={run} />
                  </li>
                ))}
              </ul>
              {query.hasNextPage && (
                <Button
                  className="mx-auto my-3 flex!"
                  busy={query.isFetchingNextPage}
                  onClick={() => query.fetchNextPage()}
                >
                  Show older runs
                </Button>
              )}
            </div>
          )
        }
      </Loaded>
      {deleting && (
        <DeleteRunsDialog ids={chosen} onDeleted={() => setTicked(new Set())} onClose={() => setDeleting(false)} />
      )}
    </>
  );
}

/** A child run goes with its parent. */
const isDeletable = (run: RunSummary): boolean => run.finishedAt !== undefined && run.parentId === undefined;

function NoRuns({ filtered }: { filtered: boolean }): ReactNode {
  if (filtered) return <EmptyState icon={History} title="No run matches these filters" />;
  const browse = <Button onClick={() => navigate({ page: 'programs' })}>Browse programs</Button>;
  return (
    <EmptyState icon={History} title="No runs yet" action={browse}>
      Every run is kept here with its steps and result.
    </EmptyState>
  );
}
