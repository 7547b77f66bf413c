import { skipToken, useQuery } from '@tanstack/react-query';
import type { Run, RunSummary } from '#shared/contract/runs';
import { api } from '../../api/client';
import { isGone } from '../../api/failure';
import { isOwnRoot } from '../own-root';

/** Resuming is of no use to it, since its own code no longer makes the calls in its journal. */
export const hasDiverged = ({ error }: Pick<Run, 'error'>): boolean => error?.code === 'diverged';

/** It stopped short of a result, and other code may get there. */
export const invitesContinuing = (run: Run): boolean =>
  isOwnRoot(run) && (run.status === 'failed' || run.status === 'cancelled' || hasDiverged(run));

/** A continued run outlives the runs that it reused, so a link to one may lead nowhere. */
export const useIsDeleted = (id?: string): boolean =>
  isGone(useQuery(api.runs.show.queryOptions({ input: id ? { id } : skipToken })).error);

/** The runs that were continued from it, directly or not, oldest first. */
export function useContinuations({ id, continuedBy }: Run): RunSummary[] {
  return useQuery(api.continuing.continuations.queryOptions({ input: continuedBy ? { id } : skipToken })).data ?? [];
}
