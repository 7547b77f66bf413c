import clsx from 'clsx';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunStatus } from '#shared/contract/runs';
import { Badge, type Tone } from './Badge';

export type StateInfo = { label: string; icon: LucideIcon; tone: Tone; ink: string };

/** For runs, and for steps, whose statuses are a subset. */
export const STATUS_INFO: Record<RunStatus, StateInfo> = {
  queued: { label: 'Queued', icon: CircleDashed, tone: 'neutral', ink: 'text-faint' },
  running: { label: 'Running', icon: LoaderCircle, tone: 'accent', ink: 'animate-spin text-accent-fg' },
  waiting: { label: 'Waiting', icon: CirclePause, tone: 'warning', ink: 'text-warning' },
  uncertain: { label: 'Uncertain', icon: CircleHelp, tone: 'warning', ink: 'text-warning' },
  interrupted: { label: 'Interrupted', icon: Unplug, tone: 'warning', ink: 'text-warning' },
  completed: { label: 'Completed', icon: CircleCheck, tone: 'success', ink: 'text-success' },
  failed: { label: 'Failed', icon: CircleX, tone: 'danger', ink: 'text-danger' },
  cancelled: { label: 'Cancelled', icon: Ban, tone: 'neutral', ink: 'text-faint' },
};

export function StatusIcon({ status }: { status: RunStatus }): ReactNode {
  const { icon: Icon, label, ink } = STATUS_INFO[status];
  return <Icon role="img" aria-label={label} className={clsx('size-3.5', ink)} />;
}

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <StateBadge {...STATUS_INFO[status]} />;
}

export function StateBadge({ icon: Icon, label, tone, ink }: StateInfo): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon className={clsx('size-3', ink)} />
      {label}
    </Badge>
  );
}
