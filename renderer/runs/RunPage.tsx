import type { ReactNode } from 'react';
import { PageHeader } from '../ui/Page';

export function RunPage({ id }: { id: string }): ReactNode {
  return <PageHeader title={id} />;
}
