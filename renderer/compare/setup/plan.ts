import { skipToken, useQuery } from '@tanstack/react-query';
import type { EvalPlan, EvalRequest } from '#shared/contract/evals';
import { stringifyJson } from '#shared/json';
import { api, client } from '../../api/client';
import { TYPING_PAUSE_MS } from '../../ui/typing';

/** What starting would do, or why it would be refused. `casesId` stands for the text of a cases file. */
export function usePlan(request: EvalRequest | undefined, casesId?: string): { plan?: EvalPlan; error?: unknown } {
  const { programs, models, cases, ...rest } = request ?? {};
  const size = stringifyJson([programs, models, casesId ?? cases]);
  const { data, error } = useQuery({
    queryKey: [...api.evals.plan.key(), size, stringifyJson(rest)],
    queryFn: request
      ? async ({ signal }) => {
          await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
          signal.throwIfAborted();
          return client.evals.plan(request, { signal });
        }
      : skipToken,
    // The last count stays in view only for as long as it is right.
    placeholderData: (last, query) => (query?.queryKey.includes(size) ? last : undefined),
    gcTime: 0,
  });
  return request && !error ? { plan: data } : { error };
}
