import type { ReactNode } from 'react';
import type { Obstacle, ProgramSummary } from '#shared/contract/catalog';
import { Badge } from '../ui/Badge';

const OBSTACLE_LABELS: Record<Obstacle['code'], string> = {
  invalid: 'Invalid',
  unauthorized: 'Not authorized',
  revoked: 'Revoked',
  widened: 'Asks for more',
  ambiguous: 'Name clash',
  missing_source: 'Folder missing',
  missing_dependency: 'Dependency missing',
  no_python: 'Needs Python',
  needs_setup: 'Needs set-up',
};

export function ObstacleBadge({ program: { obstacle } }: { program: ProgramSummary }): ReactNode {
  return (
    obstacle && (
      <Badge tone={obstacle.code === 'invalid' ? 'danger' : 'warning'}>{OBSTACLE_LABELS[obstacle.code]}</Badge>
    )
  );
}
