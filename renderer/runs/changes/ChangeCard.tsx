import clsx from 'clsx';
import { ChevronRight, Redo2, TriangleAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change, LineCounts } from '#shared/contract/changes';
import { revealed } from '#shared/text';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { ChangeBody } from './ChangeBody';
import { KindIcon, Lines, partsOf } from './ChangeMarks';
import { directionOf, type Undoing } from './undoing';

type ChangeCardProps = {
  runId: string;
  change: Change;
  lines?: LineCounts;
  isOpen: boolean;
  onToggle(): void;
  undoing: Undoing;
};

export function ChangeCard({ runId, change, lines, isOpen, onToggle, undoing }: ChangeCardProps): ReactNode {
  const { folder, name } = partsOf(change);
  const direction = directionOf(change);
  const verb = direction === 'undo' ? 'Undo' : 'Redo';
  const conflict = undoing.conflictOf(change);
  return (
    <article aria-label={folder + name} className="card overflow-clip">
      <header
        className={clsx(
          'sticky top-0 z-10 flex h-9 items-center gap-2 bg-raised pr-1.5',
          (isOpen || conflict) && 'border-b',
        )}
      >
        <button
          type="button"
          aria-expanded={isOpen}
          title={change.from ? `${revealed(change.from)} → ${folder}${name}` : folder + name}
          className="group flex h-full min-w-0 flex-1 items-center gap-2 rounded-lg pl-2.5 -outline-offset-2"
          onClick={onToggle}
        >
          <ChevronRight className="size-3.5 text-faint group-aria-expanded:rotate-90" />
          <KindIcon change={change} />
          <span className="flex min-w-0 overflow-hidden whitespace-pre font-mono text-faint text-xs">
            {change.from && <span className="shrink-1000 overflow-hidden text-ellipsis">{revealed(change.from)}</span>}
            {change.from && ' → '}
            <span className="shrink-100 overflow-hidden text-ellipsis">{folder}</span>
            <span
              className={clsx(
                'max-w-full shrink-0 overflow-hidden text-ellipsis',
                change.state !== 'undone' && 'text-fg',
              )}
            >
              {name}
            </span>
          </span>
        </button>
        {change.state === 'undone' ? <Badge>Undone</Badge> : <Lines counts={lines} />}
        {change.state === 'interrupted' && <Badge tone="warning">Interrupted</Badge>}
        {undoing.isPossible && (
          <Button
            size="sm"
            variant="ghost"
            icon={direction === 'undo' ? Undo2 : Redo2}
            aria-label={`${verb} ${folder}${name}`}
            busy={undoing.isBusyWith(change)}
            onClick={() => undoing.toggle(change)}
          >
            {verb}
          </Button>
        )}
      </header>
      <div className="divide-y">
        {conflict && (
          <p role="status" className="flex gap-2 bg-warning/5 px-3 py-2 text-xs wrap-anywhere">
            <TriangleAlert className="mt-0.5 size-3.5 text-warning" />
            {revealed(conflict.message)}
          </p>
        )}
        {isOpen && <ChangeBody runId={runId} change={change} />}
      </div>
    </article>
  );
}
