import type { ReactNode } from 'react';
import { PageHeader } from '../ui/Page';

export function RunsPage(): ReactNode {
  return <PageHeader title="Runs" />;
}
