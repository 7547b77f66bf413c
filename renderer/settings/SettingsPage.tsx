import type { ReactNode } from 'react';
import { PageHeader } from '../ui/Page';

export function SettingsPage({ section }: { section?: string }): ReactNode {
  return <PageHeader title={section ?? 'Settings'} />;
}
