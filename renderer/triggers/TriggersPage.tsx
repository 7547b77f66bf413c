import type { ReactNode } from 'react';

export function TriggersPage(_props: { program?: string }): ReactNode {
  return null;
}
