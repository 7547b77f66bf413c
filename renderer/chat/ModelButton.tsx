import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { CONNECT_MODEL } from '../window/actions';

const RECHECK_MS = 5_000;

export const useHasProvider = (): boolean | undefined =>
  useQuery(api.models.settings.queryOptions()).data?.providers.some(({ connected }) => connected);

/** Names the model that would answer, and leads to its settings. */
export function ModelButton(): ReactNode {
  const hasProvider = useHasProvider();
  const { data: readiness } = useQuery(
    api.models.readiness.queryOptions({
      input: { named: [] },
      // Nothing announces that a server has been started.
      refetchInterval: ({ state }) => hasProvider && state.data?.state === 'no_provider' && RECHECK_MS,
    }),
  );
  if (!readiness || hasProvider === undefined) return null;
  const lack = hasProvider ? 'Model unavailable' : 'No model connected';
  const [label, title] = readiness.state === 'no_provider' ? [lack, readiness.message] : [readiness.defaultModel];
  return (
    <Button size="sm" variant="ghost" className="font-normal" title={title} onClick={CONNECT_MODEL.run}>
      <span className="max-w-64 truncate">{label}</span>
    </Button>
  );
}
