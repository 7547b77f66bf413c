import clsx from 'clsx';
import { type LucideIcon, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change, ChangeKind, LineCounts } from '#shared/contract/changes';
import { revealed } from '#shared/text';

const KINDS: Record<ChangeKind, { icon: LucideIcon; ink: string }> = {
  added: { icon: SquarePlus, ink: 'text-success' },
  modified: { icon: SquareDot, ink: 'text-warning' },
  moved: { icon: SquareArrowRight, ink: 'text-accent-fg' },
  deleted: { icon: SquareMinus, ink: 'text-danger' },
};

export function KindIcon({ change: { change, state } }: { change: Change }): ReactNode {
  const { icon: Icon, ink } = KINDS[change];
  return <Icon role="img" aria-label={change} className={clsx('size-3.5', state === 'undone' ? 'text-faint' : ink)} />;
}

/** A path's last part, and the folders before it with their final slash. A folder's own name ends in one too. */
export function partsOf({ path, before, after }: Change): { folder: string; name: string } {
  const shown = revealed(path);
  const cut = shown.lastIndexOf('/') + 1;
  return { folder: shown.slice(0, cut), name: shown.slice(cut) + ((after ?? before)?.kind === 'folder' ? '/' : '') };
}

export function Lines({ counts, className }: { counts?: LineCounts; className?: string }): ReactNode {
  if (!counts || counts.added + counts.removed === 0) return null;
  return (
    <span className={clsx('flex shrink-0 gap-1.5 text-xs tabular-nums', className)}>
      {counts.added > 0 && <span className="text-success">+{counts.added.toLocaleString('en')}</span>}
      {counts.removed > 0 && <span className="text-danger">−{counts.removed.toLocaleString('en')}</span>}
    </span>
  );
}
