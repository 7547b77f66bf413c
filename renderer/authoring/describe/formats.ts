import { useQuery } from '@tanstack/react-query';
import type { FormatInfo } from '#shared/contract/catalog';
import { api } from '../../api/client';

/** Those that the author agent writes. None until the host has answered. */
export function useWrittenFormats(): FormatInfo[] {
  return useQuery(api.author.formats.queryOptions({ staleTime: Number.POSITIVE_INFINITY })).data ?? [];
}

/** Whether the author agent can revise a published program of this format. */
export function useCanRevise(format: string): boolean {
  return useWrittenFormats().some(({ id }) => id === format);
}
