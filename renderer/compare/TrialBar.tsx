import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { CellStatus } from '#shared/contract/evals';

const FILLS: Record<CellStatus, string> = {
  passed: 'bg-success/75',
  failed: 'bg-danger/75',
  error: 'bg-warning/75',
  running: 'animate-pulse bg-accent/50',
  pending: 'bg-active',
};

/** The share of trials in each state, which while they run is also their progress. */
export function TrialBar({ counts, className }: { counts: Record<CellStatus, number>; className?: string }): ReactNode {
  return (
    <span aria-hidden className={clsx('flex h-1 gap-px overflow-hidden rounded-full', className)}>
      {(Object.keys(FILLS) as CellStatus[]).map(
        (status) =>
          counts[status] > 0 && (
            <span
              key={status}
              className={clsx('min-w-0.5 basis-0', FILLS[status])}
              style={{ flexGrow: counts[status] }}
            />
          ),
      )}
    </span>
  );
}
