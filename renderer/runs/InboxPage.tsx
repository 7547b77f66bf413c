import type { ReactNode } from 'react';
import { PageHeader } from '../ui/Page';

export function InboxPage(): ReactNode {
  return <PageHeader title="Needs you" />;
}
