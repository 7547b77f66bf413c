import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { StepStatus } from '#shared/contract/runs';
import type { Graph } from '#shared/formats/format';
import { StatusIcon } from '../../ui/Status';
import { ReusedIcon } from '../continuing/Reused';

/** What a run adds to its program's graph: how far each node has come, and a way to open its step. */
export type RunOverlay = {
  statuses: ReadonlyMap<string, StepStatus>;
  reused: ReadonlySet<string>;
  onOpen?(node: string): void;
};

const LOOKS: Record<StepStatus, string> = {
  running: 'border-accent ring-3 ring-accent/20',
  waiting: 'border-warning/60 ring-3 ring-warning/15',
  uncertain: 'border-warning/60 ring-3 ring-warning/15',
  completed: 'border-success/40',
  failed: 'border-danger/60',
  cancelled: 'border-line-strong',
};

export const isUnderWay = (status?: StepStatus): boolean =>
  status === 'running' || status === 'waiting' || status === 'uncertain';

type NodeCardProps = { node: Graph['nodes'][number]; overlay?: RunOverlay };

/** Fills its parent. A node that the run has reached opens its latest step. */
export function NodeCard({ node: { id, label, kind, detail }, overlay }: NodeCardProps): ReactNode {
  const status = overlay?.statuses.get(id);
  const shared = {
    title: detail ? `${label}\n${detail}` : label,
    className: clsx(
      'flex size-full items-center gap-2 rounded-lg border px-3 text-left transition-colors',
      status ? LOOKS[status] : 'border-line-strong',
      overlay && !status ? 'bg-sunken text-muted' : 'bg-raised shadow-card',
    ),
  };
  const words = (
    <span className="min-w-0 flex-1">
      <span className="block truncate font-medium">{label}</span>
      <span className="block truncate text-2xs text-faint">
        {kind.replaceAll('_', ' ')}
        {detail && ` · ${detail}`}
      </span>
    </span>
  );
  if (!status) return <div {...shared}>{words}</div>;
  return (
    <button type="button" {...shared} onClick={() => overlay?.onOpen?.(id)}>
      {words}
      {overlay?.reused.has(id) ? <ReusedIcon /> : <StatusIcon status={status} />}
    </button>
  );
}
