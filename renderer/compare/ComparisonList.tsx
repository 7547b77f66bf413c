import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EvalSummary } from '#shared/contract/evals';
import { ProgramIcon } from '../programs/ProgramIcon';
import { IconButton } from '../ui/Button';
import { RelativeTime } from '../ui/Time';
import { navigate } from '../window/navigation';
import { DeleteDialog } from './DeleteDialog';
import { EVAL_STATUS_INFO, nameOf, progressOf, spendingOf, titleOf } from './summary';
import { TrialBar } from './TrialBar';

type ComparisonListProps = {
  comparisons: EvalSummary[];
  /** The place says which program they are of. */
  isUntitled?: boolean;
  className?: string;
};

export function ComparisonList({ comparisons, isUntitled, className }: ComparisonListProps): ReactNode {
  const [deleting, setDeleting] = useState<EvalSummary>();
  return (
    <div className={`@container ${className}`}>
      <ul aria-label="Comparisons" className="divide-y">
        {comparisons.map((comparison) => (
          <li key={comparison.id} className="group flex items-center pr-2.5 hover:bg-hover">
            <Row comparison={comparison} isUntitled={isUntitled} />
            <IconButton
              size="sm"
              icon={Trash2}
              label="Delete…"
              disabled={comparison.status === 'running'}
              className="not-group-hover:not-focus-visible:opacity-0!"
              onClick={() => setDeleting(comparison)}
            />
          </li>
        ))}
      </ul>
      {deleting && <DeleteDialog comparison={deleting} onClose={() => setDeleting(undefined)} />}
    </div>
  );
}

function Row({ comparison, isUntitled }: { comparison: EvalSummary; isUntitled?: boolean }): ReactNode {
  const { id, status, columns, counts, createdAt } = comparison;
  const { icon: Icon, label, ink } = EVAL_STATUS_INFO[status];
  const figure = 'shrink-0 text-right text-faint text-xs tabular-nums';
  return (
    <button
      type="button"
      className="flex h-9 min-w-0 flex-1 items-center gap-2.5 pr-2 pl-4 text-left -outline-offset-2"
      onClick={() => navigate({ page: 'comparison', id })}
    >
      {!isUntitled && (
        <>
          <ProgramIcon name={titleOf(comparison)} size="sm" />
          <span className="truncate font-medium">{titleOf(comparison)}</span>
        </>
      )}
      <span className="min-w-0 flex-1 truncate text-muted text-xs">
        {columns.map((column) => nameOf(column, columns)).join(' vs ')}
      </span>
      <span className={figure}>
        {counts.passed.toLocaleString('en')} of {progressOf(comparison).total.toLocaleString('en')} passed
      </span>
      <TrialBar counts={counts} className="w-16 shrink-0 @max-lg:hidden" />
      <span className={`${figure} min-w-16 @max-3xl:hidden`}>{spendingOf(comparison)}</span>
      <span className="flex shrink-0 items-center gap-1.5 text-muted text-xs @2xl:ml-2 @2xl:w-24">
        <Icon className={`size-3.5 ${ink}`} />
        <span className="@max-2xl:sr-only">{label}</span>
      </span>
      <RelativeTime time={createdAt} className={`${figure} min-w-16`} />
    </button>
  );
}
