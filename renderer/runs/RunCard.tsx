import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { asText } from '#shared/json';
import { api } from '../api/client';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice } from '../ui/Notice';
import { Loaded } from '../ui/States';
import { StatusBadge } from '../ui/Status';

export function RunCard({ runId }: { runId: string }): ReactNode {
  const query = useQuery(api.runs.show.queryOptions({ input: { id: runId } }));
  return (
    <Loaded query={query}>
      {(run) => (
        <article aria-label={`Run of ${run.program}`} className="card space-y-3 p-4">
          <StatusBadge status={run.status} />
          <ErrorNotice error={run.error} />
          {run.output !== undefined && <Markdown text={asText(run.output)} />}
        </article>
      )}
    </Loaded>
  );
}
