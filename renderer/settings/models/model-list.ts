import type { UseQueryOptions } from '@tanstack/react-query';
import { api } from '../../api/client';

/** Listing is a request to the provider, so it is repeated only when the user tests the connection. */
export const modelList = (provider: string): UseQueryOptions<string[]> =>
  api.models.list.queryOptions({ input: { provider }, staleTime: Number.POSITIVE_INFINITY });
