import type { ReactNode } from 'react';
import { PageHeader } from '../ui/Page';

export function AuthoringPage({ path }: { path?: string }): ReactNode {
  return <PageHeader title={path ?? 'Author'} />;
}
