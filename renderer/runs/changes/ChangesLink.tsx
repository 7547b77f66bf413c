import { ChevronRight, FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../ui/format';
import { openTab } from '../selection';
import { CHANGES_TAB } from './ChangesTab';
import { totalOf, useChangesSummary } from './queries';

/** A row of a run's card, which leads to its Changes tab. */
export function ChangesLink({ runId }: { runId: string }): ReactNode {
  const summary = useChangesSummary(runId).data;
  const total = summary ? totalOf(summary) : 0;
  if (!summary || total === 0) return null;
  const { undone } = summary.states;
  return (
    <button
      type="button"
      className="flex h-9 w-full items-center gap-2 px-4 text-muted -outline-offset-2 last:rounded-b-lg hover:bg-hover hover:text-fg"
      onClick={() => openTab(runId, CHANGES_TAB)}
    >
      <FileDiff className="size-3.5" />
      {formatCount(total, 'change')} in its folder
      {undone > 0 && (
        <span className="text-faint text-xs">{undone === total ? 'all' : undone.toLocaleString('en')} undone</span>
      )}
      <span className="ml-auto text-faint text-xs">Review</span>
      <ChevronRight className="-ml-1 size-3.5 text-faint" />
    </button>
  );
}
