import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Change, ChangeDiff, ChangesSummary, LineCounts } from '#shared/contract/changes';
import { api, client } from '../../api/client';

// Only the summary is asked for again at each step of a run. The rest is large, and is keyed by what it depends on.

export const useChangesSummary = (id: string): UseQueryResult<ChangesSummary> =>
  useQuery(api.changes.summary.queryOptions({ input: { id } }));

export const totalOf = ({ counts }: ChangesSummary): number => Object.values(counts).reduce((sum, each) => sum + each);

const BY_VERSION = { staleTime: Number.POSITIVE_INFINITY, gcTime: 10_000, placeholderData: keepPreviousData };

export const useChanges = (id: string, version: string): UseQueryResult<Change[]> =>
  useQuery({ queryKey: ['changes', id, version], queryFn: () => client.changes.list({ id }), ...BY_VERSION });

export const useLineCounts = (id: string, version: string): Map<string, LineCounts> | undefined =>
  useQuery({
    queryKey: ['line-counts', id, version],
    queryFn: async ({ signal }) => new Map(await client.changes.lineCounts({ id }, { signal })),
    ...BY_VERSION,
  }).data;

export const useChangeDiff = (id: string, { path, before, after }: Change): UseQueryResult<ChangeDiff> =>
  useQuery({
    queryKey: ['change-diff', id, path, before, after],
    queryFn: ({ signal }) => client.changes.diff({ id, path }, { signal }),
    ...BY_VERSION,
    gcTime: 60_000,
  });
