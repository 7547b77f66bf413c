import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { Badge } from '../ui/Badge';
import { StatusBadge } from '../ui/Status';

/** A green "Completed" alone would pass off a draft as a result. */
export function RunStatus({ run }: { run: Run }): ReactNode {
  return (
    <span role="status" className="flex gap-1">
      <StatusBadge status={run.status} />
      {run.trial && <Badge title="It changes nothing outside its own copy of the folder.">Trial</Badge>}
      {run.status === 'completed' && run.unmetGoals && <Badge tone="warning">Goal not met</Badge>}
    </span>
  );
}
