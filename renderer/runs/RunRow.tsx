import type { ReactNode } from 'react';
import type { RunSummary } from '#shared/contract/runs';
import { navigate } from '../app/navigation';
import { formatCost, formatCount } from '../ui/format';
import { STATUS_INFO, StatusIcon } from '../ui/Status';
import { Duration, RelativeTime } from '../ui/Time';

export function RunRow({ run }: { run: RunSummary }): ReactNode {
  const column = 'shrink-0 text-right text-faint text-xs tabular-nums';
  return (
    <button
      type="button"
      className="flex h-9 min-w-0 flex-1 items-center gap-2.5 pr-4 pl-1.5 text-left"
      onClick={() => navigate({ page: 'run', id: run.id })}
    >
      <span aria-hidden>
        <StatusIcon status={run.status} />
      </span>
      <span className="truncate font-medium">{run.program}</span>
      <span className="flex-1 whitespace-nowrap text-faint text-xs">
        {STATUS_INFO[run.status].label}
        {run.parentId && ' · child run'}
      </span>
      {run.usage && <span className={column}>{formatCost(run.usage.costUsd)}</span>}
      <span className={`${column} w-20`}>{formatCount(run.stepCount, 'step')}</span>
      <span className={`${column} w-20`}>
        {run.finishedAt && <Duration from={run.createdAt} to={run.finishedAt} />}
      </span>
      <RelativeTime time={run.createdAt} className={`${column} w-22`} />
    </button>
  );
}
