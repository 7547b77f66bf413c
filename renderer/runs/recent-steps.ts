import { useQuery } from '@tanstack/react-query';
import type { Step } from '#shared/contract/runs';
import { api } from '../api/client';

const RECENT_STEPS = 5;

export function useRecentSteps(id: string, enabled = true): Step[] {
  return useQuery(api.runs.steps.queryOptions({ input: { id, limit: RECENT_STEPS }, enabled })).data ?? [];
}
