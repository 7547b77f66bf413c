import { GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import { Badge } from '../ui/Badge';
import { shortHash } from '../ui/format';

export function PublishedBadge({ published, behind }: Pick<Workspace, 'published' | 'behind'>): ReactNode {
  if (!published) return <Badge>Draft</Badge>;
  return (
    <Badge icon={GitCommitHorizontal} tone={behind && 'warning'}>
      {behind ? 'Behind' : 'Published'} {shortHash(published)}
    </Badge>
  );
}
