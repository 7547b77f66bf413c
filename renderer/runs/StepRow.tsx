import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Step } from '#shared/contract/runs';
import { Badge } from '../ui/Badge';
import { formatCost, formatCount } from '../ui/format';
import { StatusIcon } from '../ui/Status';
import { Duration } from '../ui/Time';
import { formatSaving, ReusedIcon } from './continuing/Reused';

const INSTANT: Step['kind'][] = ['note', 'now'];

/** The contents of a row; its parent is a flex box. Tokens and cost show as far as the container has room. */
export function StepRow({ step }: { step: Step }): ReactNode {
  const { kind, status, label, subject, attempt, usage, reused, startedAt, finishedAt } = step;
  const isTimed = !reused && !INSTANT.includes(kind) && (finishedAt !== undefined || status === 'running');
  return (
    <>
      {step.putOff ? (
        <Hourglass role="img" aria-label="Put off" className="size-3.5 text-faint" />
      ) : reused ? (
        <ReusedIcon />
      ) : (
        <StatusIcon status={status} />
      )}
      <span className="min-w-0 flex-1 truncate" title={subject ? `${label}: ${subject}` : label}>
        {label}
        {subject && <span className="text-faint"> · {subject}</span>}
      </span>
      {step.putOff && (
        <span aria-hidden className="flex @max-2xs:hidden">
          <Badge>Put off</Badge>
        </span>
      )}
      {attempt > 1 && !step.putOff && (
        <Badge>
          <span className="@max-2xs:sr-only">Attempt </span>
          {attempt}
        </Badge>
      )}
      <span className="shrink-0 text-faint text-xs tabular-nums">
        {usage && (
          <>
            <span className="@max-sm:hidden">{formatCount(usage.inputTokens + usage.outputTokens, 'token')} · </span>
            {usage.costUsd !== null && <span className="@max-2xs:hidden">{formatCost(usage.costUsd)} · </span>}
          </>
        )}
        {reused && (reused.saved ? `${formatSaving(reused.saved)} saved` : <span aria-hidden>reused</span>)}
        {isTimed && <Duration from={startedAt} to={finishedAt} />}
      </span>
    </>
  );
}
