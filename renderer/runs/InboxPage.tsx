import { useQuery } from '@tanstack/react-query';
import { ArrowUpRight, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { ProgramIcon } from '../programs/ProgramIcon';
import { Button } from '../ui/Button';
import { PageHeader } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/States';
import { RelativeTime } from '../ui/Time';
import { navigate } from '../window/navigation';
import { WaitCard, waitKey } from './waits/WaitCard';

export function InboxPage(): ReactNode {
  const query = useQuery(api.runs.inbox.queryOptions());
  return (
    <>
      <PageHeader title="Needs you" />
      <Loaded query={query}>
        {(waits) =>
          waits.length === 0 ? (
            <EmptyState icon={Inbox} title="Nothing needs you">
              Questions, approvals and effects with an unknown outcome wait here until you decide.
            </EmptyState>
          ) : (
            <div className="min-h-0 flex-1 overflow-y-auto">
              <ul aria-label="Waiting for you" className="mx-auto max-w-3xl space-y-5 p-5">
                {waits.map((wait) => (
                  <li key={waitKey(wait)}>
                    <div className="mb-1.5 flex items-center gap-2">
                      <ProgramIcon name={wait.program} size="sm" />
                      <h2 className="truncate font-medium">{wait.program}</h2>
                      <RelativeTime time={wait.since} className="flex-1 whitespace-nowrap text-faint text-xs" />
                      <Button
                        size="sm"
                        variant="ghost"
                        icon={ArrowUpRight}
                        onClick={() => navigate({ page: 'run', id: wait.runId })}
                      >
                        Open the run
                      </Button>
                    </div>
                    <WaitCard wait={wait} />
                  </li>
                ))}
              </ul>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
