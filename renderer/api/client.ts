import { createORPCClient, DynamicLink } from '@orpc/client';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { QueryCache, QueryClient } from '@tanstack/react-query';
import type { Client } from '#shared/contract/index';
import { failureOf, isGone } from './failure';
import { openLink } from './transport';

declare module '@tanstack/react-query' {
  interface Register {
    /** `inline` says that the caller shows the error where it happened; otherwise a toast does. */
    mutationMeta: { inline?: boolean };
  }
}

let link = openLink();

export function reconnect(): void {
  link = openLink();
}

/** Direct calls: `await client.runs.cancel({ id })`. */
export const client: Client = createORPCClient(new DynamicLink(() => link));

/** Options for react-query: `useQuery(api.runs.show.queryOptions({ input: { id } }))`. */
export const api = createTanstackQueryUtils(client);

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, query) {
      // After any other failure, what was last loaded stays on the screen.
      if (isGone(error) || failureOf(error).code === 'not_found') query.setState({ data: undefined });
    },
  }),
  // The host is local: it is there when the network is not, and it announces its own changes.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});
