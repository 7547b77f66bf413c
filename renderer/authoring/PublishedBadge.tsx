import { GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/Badge';
import { shortHash } from '../ui/format';

export function PublishedBadge({ revision }: { revision?: string }): ReactNode {
  return revision ? <Badge icon={GitCommitHorizontal}>Published {shortHash(revision)}</Badge> : <Badge>Draft</Badge>;
}
