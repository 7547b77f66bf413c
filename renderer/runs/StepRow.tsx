import type { ReactNode } from 'react';
import type { Step } from '#shared/contract/runs';
import { Badge } from '../ui/Badge';
import { formatUsage } from '../ui/format';
import { StatusIcon } from '../ui/Status';
import { Duration } from '../ui/Time';

/** The contents of a row; its parent is a flex box. Usage shows where the container has room. */
export function StepRow({ step }: { step: Step }): ReactNode {
  const isTimed = step.finishedAt !== undefined || step.status === 'running';
  return (
    <>
      <StatusIcon status={step.status} />
      <span className="min-w-0 flex-1 truncate" title={step.label}>
        {step.label}
      </span>
      {step.attempt > 1 && <Badge>Attempt {step.attempt}</Badge>}
      {step.usage && (
        <span className="shrink-0 text-faint text-xs tabular-nums @max-sm:hidden">{formatUsage(step.usage)} ·</span>
      )}
      <span className="shrink-0 text-faint text-xs">
        {isTimed && <Duration from={step.startedAt} to={step.finishedAt} />}
      </span>
    </>
  );
}
