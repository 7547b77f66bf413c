import { useQuery } from '@tanstack/react-query';
import type { GateJob, JobRequest } from '#shared/contract/authoring';
import { api, client, queryClient } from '../../api/client';

/** The host runs them, so one goes on through a reload, and shows in every window. */
export const useGateJob = (subject: string): GateJob | undefined =>
  useQuery(api.authoring.job.queryOptions({ input: { subject }, gcTime: 0 })).data ?? undefined;

export const isUnderWay = (job?: GateJob): boolean => job !== undefined && job.ending === undefined;

/** Resolves once the window knows of the job. */
export async function startGateJob(request: JobRequest): Promise<void> {
  await client.authoring.startJob(request);
  await queryClient.invalidateQueries({ queryKey: api.authoring.job.key() });
}
