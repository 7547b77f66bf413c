import { useQuery } from '@tanstack/react-query';
import { api } from '../../api/client';

/** Whether the author agent can revise a published program of this format. */
export function useCanRevise(format: string): boolean {
  return useQuery(api.author.format.queryOptions({ staleTime: Number.POSITIVE_INFINITY })).data === format;
}
