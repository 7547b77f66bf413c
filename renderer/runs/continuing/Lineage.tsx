import { ArrowUpRight, CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { Button } from '../../ui/Button';
import { formatCount } from '../../ui/format';
import { Section } from '../../ui/Page';
import { navigate } from '../../window/navigation';
import { RunRow } from '../RunRow';
import { useContinuations, useIsDeleted } from './continuations';
import { formatSaving } from './Reused';

/** What a run has taken over from the one that it continues, and the way there. */
export function ReuseSummary({ run: { reused, continues, finishedAt } }: { run: Run }): ReactNode {
  if (!reused || (!continues && reused.count === 0)) return null;
  const none = finishedAt ? 'No step could be reused' : 'No step reused so far';
  return (
    <div className="flex min-h-6 flex-wrap items-center gap-x-2 gap-y-0.5 text-muted">
      <CheckCheck className="size-3.5 text-accent-fg" />
      <p className="mr-2 flex-1 whitespace-nowrap">
        {reused.count === 0 ? none : `${formatCount(reused.count, 'step')} reused`}
        {reused.saved && <span className="font-medium text-fg"> · {formatSaving(reused.saved)} saved</span>}
      </p>
      {continues && <OriginalLink id={continues} />}
    </div>
  );
}

function OriginalLink({ id }: { id: string }): ReactNode {
  if (useIsDeleted(id)) return <span className="text-faint text-xs">The original run was deleted</span>;
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={ArrowUpRight}
      className="-mx-2"
      onClick={() => navigate({ page: 'run', id })}
    >
      Original run
    </Button>
  );
}

export function ContinuedAs({ run }: { run: Run }): ReactNode {
  const runs = useContinuations(run);
  if (runs.length === 0) return null;
  return (
    <Section title="Continued as">
      <ul className="card divide-y overflow-hidden">
        {runs.map((later) => (
          <li key={later.id} className="flex pl-1.5 hover:bg-hover">
            <RunRow run={later} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
