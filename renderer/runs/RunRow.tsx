import type { ReactNode } from 'react';
import type { RunSummary } from '#shared/contract/runs';
import { ProgramIcon } from '../programs/ProgramIcon';
import { formatCost, formatCount, shortHash } from '../ui/format';
import { STATUS_INFO, StatusIcon } from '../ui/Status';
import { Duration, RelativeTime } from '../ui/Time';
import { navigate } from '../window/navigation';

export function RunRow({ run }: { run: RunSummary }): ReactNode {
  const column = 'shrink-0 text-right text-faint text-xs tabular-nums';
  const origin = [
    run.subject || (!run.trigger && run.id),
    run.revision && `revision ${shortHash(run.revision)}`,
    run.trigger && `${run.trigger.kind} ${run.trigger.id}`,
    run.parentId && 'child run',
  ];
  return (
    <button
      type="button"
      className="flex h-9 min-w-0 flex-1 items-center gap-2.5 pr-4 pl-1.5 text-left"
      onClick={() => navigate({ page: 'run', id: run.id })}
    >
      <ProgramIcon name={run.program} size="sm" />
      <span className="truncate font-medium">{run.program}</span>
      <span className="min-w-0 flex-1 truncate text-faint text-xs">{origin.filter(Boolean).join(' · ')}</span>
      {run.usage && <span className={column}>{formatCost(run.usage.costUsd)}</span>}
      <span className="flex w-24 shrink-0 items-center gap-1.5 text-muted text-xs">
        <span aria-hidden>
          <StatusIcon status={run.status} />
        </span>
        {STATUS_INFO[run.status].label}
      </span>
      <span className={`${column} w-20 max-lg:hidden`}>{formatCount(run.stepCount, 'step')}</span>
      <span className={`${column} w-20`}>
        {run.finishedAt && <Duration from={run.createdAt} to={run.finishedAt} />}
      </span>
      <RelativeTime time={run.createdAt} className={`${column} w-20`} />
    </button>
  );
}
