import { useQuery } from '@tanstack/react-query';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { formatCount } from '../ui/format';
import { EmptyState, Loaded } from '../ui/States';
import { STATUS_INFO, StatusIcon } from '../ui/Status';
import { Duration, RelativeTime } from '../ui/Time';
import { navigate } from '../window/navigation';

export function RecentRuns({ name }: { name: string }): ReactNode {
  const query = useQuery(api.runs.list.queryOptions({ input: { program: name, limit: 20 } }));
  return (
    <Loaded query={query}>
      {(runs) =>
        runs.length === 0 ? (
          <EmptyState icon={Activity} title="It has not run yet" />
        ) : (
          <ul aria-label="Recent runs" className="p-3">
            {runs.map((run) => (
              <li key={run.id}>
                <button
                  type="button"
                  className="flex h-9 w-full items-center gap-2.5 rounded-md px-2 hover:bg-hover"
                  onClick={() => navigate({ page: 'run', id: run.id })}
                >
                  <StatusIcon status={run.status} />
                  <span aria-hidden className="font-medium">
                    {STATUS_INFO[run.status].label}
                  </span>
                  <span className="text-faint text-xs">
                    {formatCount(run.stepCount, 'step')}
                    {run.finishedAt && (
                      <>
                        {' '}
                        · <Duration from={run.createdAt} to={run.finishedAt} />
                      </>
                    )}
                  </span>
                  <RelativeTime time={run.createdAt} className="ml-auto text-faint text-xs" />
                </button>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
