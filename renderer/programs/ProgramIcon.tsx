import clsx from 'clsx';
import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Obstacle, ProgramSummary } from '#shared/contract/catalog';
import { Badge } from '../ui/Badge';

export function ProgramIcon({ usable = true, large }: { usable?: boolean; large?: boolean }): ReactNode {
  const ink = usable ? 'bg-accent/10 text-accent-fg' : 'bg-active text-faint';
  return (
    <span className={clsx('grid shrink-0 place-items-center', large ? 'size-10 rounded-lg' : 'size-7 rounded-md', ink)}>
      <Workflow className={large ? 'size-5' : 'size-3.5'} />
    </span>
  );
}

const OBSTACLE_LABELS: Record<Obstacle['code'], string> = {
  invalid: 'Invalid',
  unauthorized: 'Not authorized',
  revoked: 'Revoked',
  widened: 'Asks for more',
  ambiguous: 'Name clash',
  missing_source: 'Folder missing',
  missing_dependency: 'Dependency missing',
};

export function ObstacleBadge({ program: { obstacle } }: { program: ProgramSummary }): ReactNode {
  return (
    obstacle && (
      <Badge tone={obstacle.code === 'invalid' ? 'danger' : 'warning'}>{OBSTACLE_LABELS[obstacle.code]}</Badge>
    )
  );
}
